#pragma once

#include "clang/AST/ASTConsumer.h"

#include <memory>

namespace clang::gputidy {

/// A `constexpr` template without parameters that picks a function by its template arguments names
/// all the others too. They can never run, and this keeps Clang from instantiating them.
std::unique_ptr<ASTConsumer> skipUnpickedInstances();

} // namespace clang::gputidy
