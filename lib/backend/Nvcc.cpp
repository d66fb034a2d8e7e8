#include "Nvcc.h"

#include "Ptxas.h"
#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

/// One word of GCC's response file.
std::string escaped(StringRef word) {
  std::string text;
  for (char letter : word)
    text += {'\\', letter};
  return text + "\n";
}

std::vector<std::string> optionsFor(const Flags &flags) {
  std::vector<std::string> options = flags.nvccOptions;
  StringRef standard = "17";
  for (StringRef option : flags.language)
    for (StringRef year : {"11", "14", "17", "20"})
      if (option.starts_with("-std=") && (option.ends_with(year) || option.contains("++2")))
        standard = year;
  options.push_back("-std=c++" + standard.str());
  if (flags.isOn("-fgpu-approx-transcendentals"))
    options.emplace_back("--use_fast_math");
  if (flags.isOn("-fgpu-rdc"))
    options.emplace_back("-rdc=true");
  if (llvm::is_contained(flags.language, "-ffp-contract=off"))
    options.emplace_back("-fmad=false");
  if (llvm::is_contained(flags.macros, "-D__GPU_TIDY_RESTRICT__"))
    options.emplace_back("--restrict");
  return options;
}

/// The two compilers mangle private names, and expressions in types, differently.
std::string spellingOf(StringRef symbol, bool withParameters) {
  if (symbol.starts_with("__nv_static_") && symbol.contains("__Z"))
    symbol = symbol.substr(symbol.rfind("__Z") + 1);
  std::string mangled = symbol.str();
  llvm::ItaniumPartialDemangler parts;
  if (parts.partialDemangle(mangled.c_str()) || !parts.isFunction())
    return mangled;
  using Text = std::unique_ptr<char, llvm::FreeDeleter>;
  return std::string(Text(parts.getFunctionName(nullptr, nullptr)).get()) +
         (withParameters ? Text(parts.getFunctionParameters(nullptr, nullptr)).get() : "");
}

} // namespace

std::string NvccRun::copyOf(StringRef path) const {
  return usesCopies ? bench.path("root") + canonicalPath(path) : path.str();
}

std::string NvccRun::originalOf(StringRef path) const {
  path.consume_front(bench.path("root"));
  return canonicalPath(path);
}

llvm::Error NvccRun::writeInputs(const BuildInput &input, const Overlay &overlay) {
  const Command &command = input.command;
  // Changed text needs a tree of copies, as files include each other by relative paths.
  usesCopies = llvm::any_of(input.userFiles, [&](auto &it) { return overlay.contains(it); });
  for (const std::string &file : usesCopies ? input.userFiles : llvm::ArrayRef<std::string>()) {
    auto text = overlay.contains(file) ? overlay.at(file) : readFile(file);
    if (!text)
      return text.takeError();
    bench.write("root" + file, *text);
  }

  std::string flags;
  std::string source;
  std::vector<std::string> included;
  std::vector<std::string> arguments = userArguments(command);
  for (size_t index = 0; index < arguments.size(); ++index) {
    StringRef word = arguments[index];
    if (word == "-include") {
      if (StringRef file = arguments[++index]; !file.starts_with("gpu-tidy/"))
        included.push_back(llvm::is_contained(input.userFiles, canonicalPath(file)) ? copyOf(file)
                                                                                    : file.str());
    } else if (word.starts_with("-D") || word.starts_with("-U")) {
      // GCC would read `-D@file` as a file of options.
      if (word.size() > 2 && (llvm::isAlpha(word[2]) || word[2] == '_'))
        flags += escaped(word);
    } else if (StringRef folder = folderOf(word); !folder.starts_with(builtinFolder())) {
      if (usesCopies) {
        bench.write("root" + canonicalPath(folder) + "/.gpu-tidy-folder", "");
        flags += escaped(word.drop_back(folder.size()).str() + copyOf(folder));
      }
      flags += escaped(word);
    }
  }
  if (usesCopies)
    flags += escaped("-iquote" + llvm::sys::path::parent_path(command.file).str());
  included.push_back(copyOf(command.file));
  for (const std::string &file : included) {
    if (file.find_first_of("\"\n\r") != std::string::npos)
      return fileError(file, "nvcc cannot take a quote or a line break in a file's name");
    source += "#include \"" + file + "\"\n";
  }
  bench.write("flags", flags);
  bench.write("gpu-tidy-unit.cu", source);
  return llvm::Error::success();
}

llvm::Error NvccRun::compile(const BuildInput &input, const Overlay &overlay, bool tracksLines) {
  if (llvm::Error error = writeInputs(input, overlay))
    return error;
  std::vector<std::string> command = {
      findCudaProgram("nvcc", input.command),
      "-cubin",
      "-arch=" + StringRef(input.command.architecture).split(':').first.str(),
      "-w",
      "--extended-lambda",
      "--expt-relaxed-constexpr",
      "-Xptxas=-v",
      "-Xcompiler=@" + bench.path("flags"),

      "--keep",
      "--keep-dir=" + bench.path(""),
      "-o",
      bench.path("unit.cubin"),
      bench.path("gpu-tidy-unit.cu")};
  llvm::append_range(command, optionsFor(input.command.flags));
  if (tracksLines)
    command.emplace_back("-lineinfo");
  auto report = bench.run(command);
  if (!report)
    return llvm::createStringError(
        llvm::join(llvm::split(llvm::toString(report.takeError()), bench.path("root")), ""));
  readDependencies();
  for (const std::string &file : filesRead)
    if (usesCopies && overlay.contains(canonicalPath(file)))
      return fileError(file, "nvcc reaches it by a path that no changed copy can stand in for");
  kernels = readPtxasReport(*report, bench.path("unit.cubin"));
  auto ptx = readFile(bench.path("gpu-tidy-unit.ptx"));
  if (!ptx)
    return ptx.takeError();
  std::string version = toolkitVersionIn(*ptx);
  for (auto &[symbol, resources] : kernels) {
    resources.compiler = "nvcc " + StringRef(version).rsplit('.').first.str();
    resources.compilerVersion = version;
  }
  return llvm::Error::success();
}

std::string NvccRun::symbolFor(const std::string &clangs) const {
  if (kernels.contains(clangs))
    return clangs;
  for (bool withParameters : {true, false}) {
    std::string wanted = spellingOf(clangs, withParameters);
    auto alike = llvm::to_vector(
        llvm::make_filter_range(llvm::make_first_range(kernels), [&](const std::string &it) {
          return spellingOf(it, withParameters) == wanted;
        }));
    if (alike.size() == 1)
      return alike.front();
  }
  return "";
}

bool NvccRun::listsPtx(const Command &command) {
  return findCudaProgram("nvdisasm", command).empty();
}

llvm::Expected<std::string> NvccRun::listing(const Command &command) {
  if (listsPtx(command))
    return readFile(bench.path("gpu-tidy-unit.ptx"));
  return bench.run({findCudaProgram("nvdisasm", command), "--print-code", "--print-line-info",
                    bench.path("unit.cubin")});
}

void NvccRun::readDependencies() {
  std::string text =
      llvm::expectedToOptional(readFile(bench.path("gpu-tidy-unit.cpp1.ii"))).value_or("");
  // The preprocessor marks the start of each file like this.
  for (StringRef marker : llvm::drop_begin(llvm::split(text, "\n# 1 \"/")))
    filesRead.insert("/" + llvm::join(llvm::split(marker.split('"').first, "\\\\"), "\\"));
}

std::vector<std::string> NvccRun::dependencies() const {
  std::vector<std::string> files(filesRead.begin(), filesRead.end());
  for (std::string &file : files)
    if (file.starts_with(bench.path("root")))
      file = originalOf(file);
  llvm::erase_if(files, [&](const std::string &it) { return it.starts_with(bench.path("")); });
  return files;
}

} // namespace clang::gputidy
