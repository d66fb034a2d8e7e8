// A static program that looks up a user would load the machine's modules for that, which belong to
// another C library. LLVM does so when HOME is not set.
#include <nss.h>

[[gnu::constructor]] static void readUsersFromFilesOnly() {
  __nss_configure_lookup("passwd", "files");
}
