#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace clang::gputidy {

/// Turns plain data into bytes and back, for worker processes and caches. The bytes suit only this
/// build of the program. JSON would not do, as source text need not be UTF-8.
/// A struct takes part through `void transfer(Archive &, T &)`, which lists its members.
class Archive {
public:
  template <class T> static std::string pack(T value) {
    Archive archive;
    archive(value);
    return std::move(archive.written);
  }

  /// Nothing when the bytes are cut short or too long.
  template <class T> static std::optional<T> unpack(llvm::StringRef bytes) {
    Archive archive;
    archive.unread = bytes;
    archive.isReading = true;
    T value{};
    archive(value);
    return archive.isBroken || !archive.unread.empty() ? std::nullopt
                                                       : std::optional(std::move(value));
  }

  template <class... T> void operator()(T &...members) { (one(members), ...); }

private:
  void bytes(void *data, size_t size) {
    isBroken |= isReading && size > unread.size();
    if (isBroken || size == 0)
      return;
    if (!isReading) {
      written.append(static_cast<const char *>(data), size);
      return;
    }
    std::memcpy(data, unread.data(), size);
    unread = unread.drop_front(size);
  }

  template <class Sequence> void length(Sequence &sequence) {
    size_t size = sequence.size();
    one(size);
    isBroken |= isReading && size > unread.size();
    sequence.resize(isBroken ? 0 : size);
  }

  void one(std::string &text) {
    length(text);
    bytes(text.data(), text.size());
  }

  template <class T> void one(std::vector<T> &items) {
    length(items);
    if constexpr (std::is_arithmetic_v<T>)
      bytes(items.data(), items.size() * sizeof(T));
    else
      for (T &item : items)
        one(item);
  }

  template <class T> void one(std::optional<T> &item) {
    char isPresent = item.has_value();
    one(isPresent);
    if (isPresent)
      one(item ? *item : item.emplace());
  }

  template <class T> void one(T &value) {
    if constexpr (std::is_scalar_v<T>)
      bytes(&value, sizeof value);
    else
      transfer(*this, value);
  }

  std::string written;
  llvm::StringRef unread;
  bool isReading = false;
  bool isBroken = false;
};

} // namespace clang::gputidy
