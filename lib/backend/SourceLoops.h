#pragma once

#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// The loop statements in the text of the user's files. nvcc's output tells only lines.
class SourceLoops {
public:
  SourceLoops(const BuildInput &input, LoopNamer nameLoop);

  /// The loop whose head is on that line, `skipped` places from the last one there; else "".
  LoopId at(const std::string &file, unsigned line, unsigned skipped) const;

  /// The input's overlay, with a pragma that keeps each of these loops rolled. No line moves.
  Overlay withRolled(const std::set<LoopId> &rolled) const;

private:
  struct Loop {
    LoopId id;
    unsigned offset = 0;
    /// Of the parentheses that hold its test, with their keyword.
    unsigned firstLine = 0;
    unsigned lastLine = 0;
  };
  struct File {
    std::string text;
    std::vector<Loop> loops;
  };

  const Overlay &overlay;
  std::map<std::string, File> files;
};

} // namespace clang::gputidy
