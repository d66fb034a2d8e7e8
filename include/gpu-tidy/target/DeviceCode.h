#pragma once

#include "clang/AST/Decl.h"

namespace clang::gputidy {

bool isKernel(const FunctionDecl &function);

/// The mangled name of a kernel that is no template, or of an instantiation.
std::string symbolOf(const FunctionDecl &kernel);

/// Marked `__global__` or `__device__` by its author, or a lambda or local method in such code.
bool isDeviceCode(const FunctionDecl &function);

/// It can only run on the host.
bool isHostCode(const FunctionDecl &function);
/// A local or parameter of host code. Device code sees it only as a lambda's capture.
bool isHostVariable(const Decl &decl);
/// In a system header or built in, and not redefined by the user.
bool isFromSystem(const Decl &decl);

/// Part of an SDK, the C or C++ library or the compiler. Other libraries have system headers too,
/// and their names promise nothing.
bool isFromSdk(const Decl &decl);

bool isSdkHeader(StringRef path);
bool isSharedVariable(const VarDecl &variable);

/// Device code can never change it.
bool isReadOnlyVariable(const VarDecl &variable);

/// Where the build has nvcc's `--restrict`, writes it into a kernel's pointer parameters.
void applyRestrictOption(const FunctionDecl &function);
/// Null for what no function declares.
const FunctionDecl *enclosingFunction(const Decl &decl);

/// The nearest function that is no lambda: `function` itself, or one around it.
const FunctionDecl &outsideLambdas(const FunctionDecl &function);

/// The function that a lambda or local class is written in, at any depth; else `function` itself.
const FunctionDecl &outermostFunction(const FunctionDecl &function);

/// The identifier, or "" for operators, constructors and unnamed things.
StringRef identifierOf(const NamedDecl *decl);

} // namespace clang::gputidy
