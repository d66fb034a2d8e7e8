#pragma once

#include "Places.h"
#include "gpu-tidy/lint/Linter.h"
#include "gpu-tidy/program/Program.h"

namespace clang::gputidy {

/// Tells the user's code from the libraries', and fills the call graph. A library is what lies in
/// system headers, or in another project's headers that have a kernel for launching any callable.
class UserCode {
public:
  UserCode(const LintRequest &request, Places &places, Program &program);

  /// Those with a body, on either side: templates, instantiations and lambdas too.
  ArrayRef<const FunctionDecl *> functions() const { return own; }
  /// Those that run on the device. A template stands for itself only if no instantiation can run.
  std::vector<const FunctionDecl *> deviceFunctions() const;
  bool runsOnDevice(const FunctionDecl &function) const;
  bool isKernelOfUser(const FunctionDecl &function) const;
  /// In a file of the source's own project that the configuration reports on.
  bool isInProject(SourceLocation location);
  bool isLibrarys(SourceLocation location);

private:
  std::vector<const FunctionDecl *> definitions();
  FileID fileOf(SourceLocation location) const;

  const LintRequest &request;
  const SourceManager &sources;
  Places &places;
  Program &program;
  std::map<FileID, bool> inProject;
  std::map<FileID, bool> inLibrary;
  /// The git work trees of such libraries, or "" for one that has none.
  std::set<std::string> libraryTrees;
  std::vector<const FunctionDecl *> own;
};

} // namespace clang::gputidy
