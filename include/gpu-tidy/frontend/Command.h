#pragma once

#include "gpu-tidy/target/Targets.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace clang::gputidy {

/// What a compile command says about how to parse a file. Outputs, warnings, plug-ins and link
/// options are gone, so running it writes nothing and loads nothing.
struct Flags {
  /// `-I`, `-iquote`, `-isystem` and `-idirafter`, each joined to an absolute folder.
  std::vector<std::string> searchPath;
  /// `-D` and `-U`, each joined to its value.
  std::vector<std::string> macros;
  /// Absolute where the file exists beside the command.
  std::vector<std::string> forcedIncludes;
  /// `-std`, `-O` and other options that change the language.
  std::vector<std::string> language;
  /// Those that change the code and that only nvcc has, such as `-maxrregcount=64`.
  std::vector<std::string> nvccOptions;
  std::optional<Dialect> dialect;
  /// The command asks Clang for CUDA, so nvcc's macros are not defined.
  bool isClangCuda = false;
  std::string architecture;
  /// One that Clang does not know.
  std::string unknownArchitecture;
  /// From `--rocm-path`, `--hip-path` or `--cuda-path`, or from where the compiler is.
  std::string sdkRoot;

  /// Adds hipcc, nvcc, Clang or GCC options. Paths are relative to `directory`.
  llvm::Error add(llvm::ArrayRef<std::string> arguments, llvm::StringRef directory);
  /// Likewise for a whole command, which starts with a compiler or its launcher.
  llvm::Error addCommand(llvm::ArrayRef<std::string> command, llvm::StringRef directory);

  /// For a switch of `language`, by the later of it and its `no-` form.
  bool isOn(llvm::StringRef name, bool byDefault = false) const;

  /// The folders of `searchPath` that hold the user's own headers.
  std::vector<std::string> userFolders() const;
  std::vector<std::string> systemFolders() const;
};

/// For one of `Flags::searchPath`.
inline llvm::StringRef folderOf(llvm::StringRef option) { return option.substr(option.find('/')); }

enum class SdkChoice : std::uint8_t { Auto, None };

/// All that it takes to parse one file.
struct Command {
  std::string file;
  Flags flags;
  Dialect dialect = Dialect::Hip;
  std::string architecture;
  SdkChoice sdk = SdkChoice::Auto;
  /// Whatever it is parsed as, nvcc may have to accept its fixes.
  bool mayBeCuda = false;
  /// `Flags::sdkRoot` from the command line alone. Programs in it may be run.
  std::string sdkRootOfUser;

  /// It is parsed as HIP though it has CUDA's names, as if hipify had run.
  bool isHipified = false;
  /// The PyTorch headers that it includes and that its flags do not lead to.
  std::vector<std::string> torchHeaders;

  Target target() const;
  /// Tells it from the other commands of a run.
  std::string key() const { return file + "\n" + architecture; }
};

} // namespace clang::gputidy
