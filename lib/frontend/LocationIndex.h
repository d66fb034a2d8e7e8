#pragma once

#include "clang/Basic/SourceManager.h"

namespace clang::gputidy {

/// Clang searches all of a precompiled header each time that it needs a location's file, and
/// instantiations ask for the same ones over and over.
class LocationIndex final : public ExternalSLocEntrySource {
public:
  explicit LocationIndex(ExternalSLocEntrySource &reader) : reader(reader) {}

  bool ReadSLocEntry(int entry) override { return reader.ReadSLocEntry(entry); }

  std::pair<SourceLocation, StringRef> getModuleImportLoc(int entry) override {
    return reader.getModuleImportLoc(entry);
  }

  int getSLocEntryID(SourceLocation::UIntTy offset) override {
    Answer &answer = answers[offset % answers.size()];
    if (answer.offset != offset)
      answer = {offset, reader.getSLocEntryID(offset)};
    return answer.entry;
  }

private:
  struct Answer {
    SourceLocation::UIntTy offset;
    int entry;
  };

  ExternalSLocEntrySource &reader;
  std::array<Answer, 1 << 13> answers{};
};

} // namespace clang::gputidy
