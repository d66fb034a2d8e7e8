#include "VectorSpelling.h"

#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

std::string componentName(unsigned component, FixBuilder &builder, const ASTContext &context) {
  if (llvm::any_of(std::array{"x", "y", "z", "w"},
                   [&](StringRef it) { return context.Idents.get(it).hadMacroDefinition(); }))
    builder.giveUp();
  return StringRef("xyzw").substr(component, 1).str();
}

std::string VectorSpelling::typeName(QualType element, unsigned components) {
  const SyntaxTree &tree = context.facts.tree;
  for (const Decl *decl : context.facts.function.decls()) {
    const auto *alias = dyn_cast<TypedefNameDecl>(decl);
    const DeclStmt *declaration = alias ? tree.declarationOf(*alias) : nullptr;
    const auto *vector = declaration ? alias->getUnderlyingType()->getAs<ExtVectorType>() : nullptr;
    if (vector && vector->getNumElements() == components &&
        ASTContext::hasSameUnqualifiedType(vector->getElementType(), element) &&
        tree.regionOf(*declaration).end <= tree.regionOf(place).begin &&
        tree.contains(*tree.parentOf(*declaration), place) &&
        context.names().meansSame(alias->getName(), *declaration, place, alias))
      return alias->getName().str();
  }
  std::string &name = declared[{element.getCanonicalType().getTypePtr(), components}];
  if (name.empty()) {
    std::string sdkName = sdkVectorName(element, components);
    if (sdkName.empty())
      builder.giveUp();
    name = builder.freshName(sdkName + "_vec");
    newDeclarations.push_back(
        llvm::formatv("using {0} = {1} __attribute__((ext_vector_type({2})));", name,
                      builder.typeName(element.getCanonicalType()), components));
  }
  return name;
}

} // namespace clang::gputidy
