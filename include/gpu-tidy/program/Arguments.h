#pragma once

#include "gpu-tidy/analysis/memory/Objects.h"
#include "gpu-tidy/program/Launches.h"

namespace clang::gputidy {

class Program;

/// What the calls and launches in sight give each function.
class Arguments final : public Callers {
public:
  explicit Arguments(Program &program) : program(program) {}

  Space likelySpaceOf(Origin origin) override { return likelySpaceOf(origin, 0); }
  Overlap overlapOf(Origin a, Origin b) override { return overlapOf(a, b, 0); }
  bool mayPassOffset(const ValueDecl &parameter, const FunctionDecl &owner) override {
    return mayPassOffset(parameter, owner, 0);
  }
  bool passesRunTimeValue(const ParmVarDecl &parameter) override {
    return passesRunTimeValue(parameter, 0);
  }

  bool isFilledByHost(const Decl &decl) override;

private:
  Space likelySpaceOf(Origin origin, unsigned depth);
  Overlap overlapOf(Origin a, Origin b, unsigned depth);
  Overlap overlapAtLaunches(Origin a, Origin b, const FunctionDecl &kernel);
  Overlap overlapAtCalls(Origin a, Origin b, const FunctionDecl &callee, unsigned depth);
  bool mayPassOffset(const ValueDecl &parameter, const FunctionDecl &owner, unsigned depth);
  bool passesRunTimeValue(const ParmVarDecl &parameter, unsigned depth);

  Objects &objects();

  Program &program;
  std::map<std::pair<Origin, Origin>, Overlap> overlaps;
  std::map<Origin, Space> spaces;
};

} // namespace clang::gputidy
