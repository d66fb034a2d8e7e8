#include "gpu-tidy/frontend/Command.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr unsigned DeepestResponseFile = 16;

constexpr StringRef Launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache", "env"};

/// Each takes a value that must not be mistaken for an option.
constexpr StringRef IgnoredWithValue[] = {"-o",
                                          "-MF",
                                          "-MT",
                                          "-MQ",
                                          "-MJ",
                                          "-Xlinker",
                                          "-Xcudafe",
                                          "-Xfatbin",
                                          "-Xnvlink",
                                          "-mllvm",
                                          "-Xarch_host",
                                          "-Xcuda-ptxas",
                                          "-Xoffload-linker",
                                          "-include-pch",
                                          "-ccbin",
                                          "--linker-options"};

/// With and without `no-` after the `-f` or `-m`.
constexpr StringRef LanguageSwitches[] = {"-ffast-math",
                                          "-ffinite-math-only",
                                          "-funsafe-math-optimizations",
                                          "-funroll-loops",
                                          "-fvectorize",
                                          "-fslp-vectorize",
                                          "-fexceptions",
                                          "-frtti",
                                          "-fsigned-char",
                                          "-funsigned-char",
                                          "-fms-extensions",
                                          "-fdeclspec",
                                          "-fchar8_t",
                                          "-fgpu-rdc",
                                          "-fshort-enums",
                                          "-foperator-names",
                                          "-faccess-control",
                                          "-fwrapv",
                                          "-fstrict-overflow",
                                          "-fstrict-aliasing",
                                          "-fgpu-defer-diag",
                                          "-mcumode",
                                          "-mwavefrontsize64",
                                          "-munsafe-fp-atomics",
                                          "-fgpu-approx-transcendentals",
                                          "-fgpu-flush-denormals-to-zero",
                                          "-fhip-fp32-correctly-rounded-divide-sqrt"};
constexpr StringRef LanguagePrefixes[] = {
    "-ffp-contract=",     "-ftemplate-depth=",          "-fconstexpr-depth=",
    "-fconstexpr-steps=", "-fbracket-depth=",           "--gpu-max-threads-per-block=",
    "-stdlib=",           "--gcc-toolchain=",           "--gcc-install-dir=",
    "--sysroot=",         "--no-system-header-prefix=", "--system-header-prefix="};

bool isLanguageOption(StringRef option) {
  std::string positive = option.str();
  if (option.substr(2).starts_with("no-"))
    positive.erase(2, 3);
  return llvm::is_contained(LanguageSwitches, positive) ||
         llvm::is_contained<StringRef>({"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"}, option) ||
         startsWithAny(option, LanguagePrefixes);
}

std::vector<std::string> tokenize(StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(withoutByteOrderMark(text), saver, words);
  return {words.begin(), words.end()};
}

/// Finds "gfx90a:xnack+" or "sm_80" in what the many spellings of a target hold.
std::string architectureIn(StringRef value) {
  if (size_t key = value.find("arch="); key != StringRef::npos)
    value = value.substr(key).split('=').second;
  StringRef first =
      value.ltrim("[\"").take_until([](char c) { return StringRef(",]\"").contains(c); });
  std::string name = first.consume_front("compute_") || first.consume_front("lto_")
                         ? "sm_" + first.str()
                         : first.str();
  // A family's features are those of its first member, which is all that Clang knows.
  if (name.starts_with("sm_") && name.ends_with("f"))
    name.pop_back();
  return StringRef(name).starts_with("gfx") || StringRef(name).starts_with("sm_") ? name : "";
}

class Translator {
public:
  Translator(Flags &flags, StringRef directory, bool isNvcc, unsigned depth)
      : flags(flags), directory(directory), isNvcc(isNvcc), depth(depth) {}

  llvm::Error translate(ArrayRef<std::string> arguments) {
    // `-Xclang -include -Xclang file` means `-include file`.
    for (const std::string &argument : arguments)
      if (argument != "-Xclang" && argument != "-Xarch_device" && argument != "-Xpreprocessor")
        words.push_back(argument);
    for (; next < words.size(); ++next)
      if (llvm::Error error = translateOne(words[next]))
        return error;
    return llvm::Error::success();
  }

private:
  /// Matches `name value`, `name=value`, and `namevalue` where `joins`.
  bool takes(std::initializer_list<StringRef> names, bool joins = false) {
    for (StringRef name : names) {
      value = words[next];
      if (!value.consume_front(name))
        continue;
      if (value.empty() && next + 1 < words.size()) {
        value = words[++next];
        return true;
      }
      if (value.consume_front("=") || (joins && !value.empty()))
        return true;
    }
    return false;
  }

  /// nvcc takes several values in one option, and `\,` for a comma.
  std::vector<std::string> values() const {
    if (!isNvcc || value.contains('(') || value.contains('"'))
      return {value.str()};
    std::vector<std::string> all;
    for (StringRef part : llvm::split(value, ',')) {
      if (!all.empty() && all.back().ends_with('\\'))
        all.back().replace(all.back().size() - 1, 1, "," + part.str());
      else if (!part.empty())
        all.push_back(part.str());
    }
    return all;
  }

  /// The host's compiler preprocesses the device's code too, but does not compile it.
  llvm::Error addHostOptions() {
    std::vector<std::string> before = flags.language;
    llvm::Error error = nested(tokenize(llvm::join(llvm::split(value, ','), " ")));
    llvm::erase_if(flags.language, [&](const std::string &it) {
      return !it.starts_with("-std=") && !llvm::is_contained(before, it);
    });
    return error;
  }

  void addNvccSwitch(StringRef word) {
    word.consume_front("-");
    word.consume_front("-");
    if (word == "use_fast_math")
      flags.language.emplace_back("-fgpu-approx-transcendentals");
    else if (word == "rdc=true" || word == "dc" || word == "relocatable-device-code=true")
      flags.language.emplace_back("-fgpu-rdc");
    else if (word == "fmad=false")
      flags.language.emplace_back("-ffp-contract=off");
    else if (word == "restrict")
      flags.macros.emplace_back("-D__GPU_TIDY_RESTRICT__");
    else if (llvm::is_contained<StringRef>({"ftz=true", "prec-div=false", "prec-sqrt=false",
                                            "extra-device-vectorization", "G"},
                                           word))
      flags.nvccOptions.push_back("-" + word.str());
  }

  void addPtxasOptions() {
    static const llvm::Regex knownPattern("^--?(maxrregcount=[0-9]+|O[0-3]|opt-level=[0-3])$");
    for (StringRef option : llvm::split(value, ','))
      if (knownPattern.match(option))
        flags.nvccOptions.push_back("-Xptxas=" + option.str());
  }

  void addFolders(StringRef option) {
    for (StringRef folder : values())
      flags.searchPath.push_back(option.str() + absolutePath(folder, directory));
  }

  llvm::Error nested(ArrayRef<std::string> arguments) {
    return Translator(flags, directory, isNvcc, depth + 1).translate(arguments);
  }

  llvm::Error readResponseFile(StringRef name) {
    std::string path = absolutePath(name, directory);
    if (depth > DeepestResponseFile)
      return fileError(path, "this options file includes itself");
    auto text = readFile(path);
    return text ? nested(tokenize(*text)) : text.takeError();
  }

  bool translatePreprocessorOption() {
    if (takes({"-I"}, true) || takes({"--include-path", "--include-directory"})) {
      addFolders("-I");
    } else if (takes({"-isystem"}, true) || takes({"--system-include", "-cxx-isystem"})) {
      addFolders("-isystem");
    } else if (takes({"-iquote"}, true)) {
      addFolders("-iquote");
    } else if (takes({"-idirafter"}, true)) {
      addFolders("-idirafter");
    } else if (takes({"-D"}, true) || takes({"--define-macro"})) {
      for (StringRef macro : values())
        flags.macros.push_back("-D" + macro.str());
    } else if (takes({"-U"}, true) || takes({"--undefine-macro"})) {
      for (StringRef macro : values())
        flags.macros.push_back("-U" + macro.str());
    } else if (takes({"-include", "--include", "--pre-include", "-imacros"})) {
      for (const std::string &name : values()) {
        std::string beside = absolutePath(name, directory);
        flags.forcedIncludes.push_back(llvm::sys::fs::exists(beside) ? beside : name);
      }
    } else {
      return false;
    }
    return true;
  }

  void addTarget(const std::string &name) {
    std::string &slot = targetNamed(name) ? flags.architecture : flags.unknownArchitecture;
    if (slot.empty())
      slot = name;
    if (slot == name || !targetNamed(name))
      return;
    std::string start = ("-D" + OtherTargetsMacro + "=").str();
    auto list = llvm::find_if(flags.macros, [&](StringRef it) { return it.starts_with(start); });
    (list == flags.macros.end() ? flags.macros.emplace_back(start) : *list) +=
        StringRef(name).split(':').first.str() + "+";
  }

  llvm::Error translateOne(StringRef word) {
    if (word.consume_front("@"))
      return readResponseFile(word);
    if (takes({"--options-file", "-optf"})) {
      for (StringRef name : llvm::split(value, ','))
        if (llvm::Error error = readResponseFile(name))
          return error;
    } else if (takes({"-Xcompiler", "--compiler-options"})) {
      return addHostOptions();
    } else if (llvm::is_contained(IgnoredWithValue, word)) {
      ++next;
    } else if (translatePreprocessorOption()) {
      return llvm::Error::success();
    } else if (takes({"-std", "--std"})) {
      if (value.contains("++"))
        flags.language.push_back("-std=" + value.str());
    } else if (takes({"-x"}, true)) {
      if (value == "hip" || value == "cuda" || value == "cu")
        flags.dialect = value == "hip" ? Dialect::Hip : Dialect::Cuda;
      flags.isClangCuda = value == "cuda" && !isNvcc;
    } else if (takes({"--offload-arch", "--cuda-gpu-arch", "--amdgpu-target", "-arch", "-gencode",
                      "--gpu-architecture", "--generate-code"})) {
      addTarget(architectureIn(value));
      for (StringRef part : llvm::split(value.split(',').second, ','))
        addTarget(architectureIn(part));
    } else if (takes({"-Xptxas", "--ptxas-options"})) {
      addPtxasOptions();
    } else if (takes({"-maxrregcount", "--maxrregcount"})) {
      if (unsigned most = 0; !value.getAsInteger(10, most))
        flags.nvccOptions.push_back("-maxrregcount=" + std::to_string(most));
    } else if (takes({"--rocm-path", "--hip-path", "--cuda-path"})) {
      flags.sdkRoot = absolutePath(value, directory);
    } else if (!isLanguageOption(word)) {
      addNvccSwitch(word);
    } else if (!isNvcc || !word.starts_with("-O")) {
      flags.language.push_back(word.str());
    }
    return llvm::Error::success();
  }

  Flags &flags;
  StringRef directory;
  bool isNvcc;
  unsigned depth;
  std::vector<StringRef> words;
  size_t next = 0;
  StringRef value;
};

} // namespace

llvm::Error Flags::add(ArrayRef<std::string> arguments, StringRef directory) {
  return Translator(*this, directory, false, 0).translate(arguments);
}

llvm::Error Flags::addCommand(ArrayRef<std::string> command, StringRef directory) {
  command = command.drop_while([](StringRef word) {
    return llvm::is_contained(Launchers, llvm::sys::path::filename(word)) ||
           (word.contains('=') && !word.starts_with("-"));
  });
  if (command.empty())
    return llvm::Error::success();
  StringRef compiler = llvm::sys::path::filename(command.front());
  bool isNvcc = compiler.contains("nvcc");
  if (isNvcc || compiler.contains("hipcc") || compiler.contains("amdclang")) {
    dialect = isNvcc ? Dialect::Cuda : Dialect::Hip;
    if (std::vector<std::string> above = foldersAbove(command.front()); above.size() > 1)
      sdkRoot = absolutePath(above[1], directory);
  }
  return Translator(*this, directory, isNvcc, 0).translate(command.drop_front());
}

bool Flags::isOn(StringRef name, bool byDefault) const {
  for (const std::string &option : llvm::reverse(language))
    if (option == name || option == name.str().insert(2, "no-"))
      return option == name;
  return byDefault;
}

Target Command::target() const {
  return resolveTarget(architecture, dialect, flags.isOn("-mwavefrontsize64"));
}

static std::vector<std::string> foldersOf(ArrayRef<std::string> searchPath,
                                          ArrayRef<StringRef> kinds) {
  std::vector<std::string> folders;
  for (StringRef option : searchPath)
    if (startsWithAny(option, kinds))
      folders.push_back(folderOf(option).str());
  return folders;
}

std::vector<std::string> Flags::userFolders() const {
  return foldersOf(searchPath, {"-I", "-iquote"});
}

std::vector<std::string> Flags::systemFolders() const {
  return foldersOf(searchPath, {"-isystem", "-idirafter"});
}

} // namespace clang::gputidy
