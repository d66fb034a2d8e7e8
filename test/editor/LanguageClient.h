#pragma once

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <sys/types.h>

namespace testing {

/// Talks to a language server about one file, as an editor does. Throws if the server goes away.
class LanguageClient {
public:
  LanguageClient(const std::string &server, const std::string &file);
  ~LanguageClient();
  LanguageClient(const LanguageClient &) = delete;
  LanguageClient &operator=(const LanguageClient &) = delete;

  /// Opens the file with this text, or changes it. Returns the diagnostics of that version.
  llvm::json::Array setText(const std::string &text);

  /// Adds the file to the parameters, and returns the result.
  llvm::json::Value request(llvm::StringRef method, llvm::json::Object parameters);

  /// The text after a code action's edits, which have to be in ASCII lines.
  std::string textAfter(const llvm::json::Object &action) const;

private:
  void send(llvm::json::Object message);
  llvm::json::Object receive();

  std::string uri;
  std::string current;
  pid_t process = 0;
  FILE *toServer = nullptr;
  FILE *fromServer = nullptr;
  int version = 0;
  int requests = 0;
};

} // namespace testing
