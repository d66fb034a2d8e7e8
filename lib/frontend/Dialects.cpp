#include "Dialects.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

bool hasCudaName(StringRef file) { return file.ends_with(".cu") || file.ends_with(".cuh"); }

/// The language that the file is written in. One that serves both follows its target.
Dialect spellingOf(const Command &command, const Scan &scan, std::optional<Dialect> ofMakefile) {
  const Flags &flags = command.flags;
  if (flags.dialect)
    return *flags.dialect;
  if (command.file.ends_with(".hip"))
    return Dialect::Hip;
  bool isSure = scan.sure.hip != scan.sure.cuda;
  Dialect sure = scan.sure.hip ? Dialect::Hip : Dialect::Cuda;
  if (isSure && scan.all.hip != scan.all.cuda)
    return sure;
  if (auto target = targetNamed(flags.architecture))
    return target->vendor;
  if (llvm::any_of(flags.macros, [](StringRef it) {
        return it.starts_with("-D") && (it.contains("HIP") || it.contains("ROCM"));
      }))
    return Dialect::Hip;
  if (ofMakefile || isSure)
    return ofMakefile.value_or(sure);
  if (scan.sure.hip && scan.own.hip && !scan.own.cuda)
    return Dialect::Hip;
  return hasCudaName(command.file) || (scan.all.cuda && !scan.all.hip) ? Dialect::Cuda
                                                                       : Dialect::Hip;
}

Command inDialect(Command command, Dialect dialect, const Scan &scan) {
  Flags &flags = command.flags;
  auto target = targetNamed(flags.architecture);
  command.dialect = dialect;
  // A project with both kinds of source may set one target for all.
  command.architecture =
      target && target->vendor == dialect ? flags.architecture : defaultArchitecture(dialect).str();
  bool looksLikeCuda = hasCudaName(command.file) && !scan.sure.hip;
  command.isHipified = dialect == Dialect::Hip && (scan.sure.cuda || looksLikeCuda);
  command.mayBeCuda =
      dialect == Dialect::Cuda || (scan.all.cuda && !scan.sure.hip) ||
      (hasCudaName(command.file) && (scan.all.cuda || (!scan.all.hip && !flags.dialect)));
  // hipify would have turned it into `__HIPCC__`.
  if (command.isHipified && !scan.all.hip)
    flags.macros.insert(flags.macros.begin(), "-D__GPU_TIDY_ONLY_CUDA__");
  // As PyTorch's build of an extension does.
  if (dialect == Dialect::Hip && (scan.hasTorch || !scan.torchHeaders.empty()))
    flags.macros.insert(flags.macros.begin(), "-DUSE_ROCM=1");
  if (!scan.hasTorch)
    command.torchHeaders.assign(scan.torchHeaders.begin(), scan.torchHeaders.end());
  return command;
}

} // namespace

PlannedCommand planTargets(const Command &common, llvm::ArrayRef<std::string> architectures,
                           Scan scan, std::optional<Dialect> ofMakefile) {
  PlannedCommand planned;
  std::optional<Command> standIn;
  for (const std::string &architecture :
       architectures.empty() ? llvm::ArrayRef(common.flags.architecture) : architectures) {
    Command wanted = common;
    wanted.flags.architecture = architecture;
    Dialect dialect = spellingOf(wanted, scan, ofMakefile);
    auto target = targetNamed(architecture);
    if (target && target->vendor == Dialect::Hip && !common.flags.dialect)
      dialect = Dialect::Hip;
    Command command = inDialect(wanted, dialect, scan);
    if (command.isHipified && !common.flags.dialect && !scan.sure.hip) {
      wanted.flags.architecture = common.flags.architecture;
      planned.forNvidia = inDialect(wanted, Dialect::Cuda, scan);
    }
    if (command.architecture == architecture)
      planned.commands.push_back(std::move(command));
    else
      standIn = std::move(command);
  }
  if (planned.commands.empty())
    planned.commands.push_back(std::move(*standIn));
  planned.scan = std::move(scan);
  return planned;
}

} // namespace clang::gputidy
