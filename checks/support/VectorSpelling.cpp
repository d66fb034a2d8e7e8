#include "VectorSpelling.h"

#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

std::string laneName(unsigned lane) { return StringRef("xyzw").substr(lane, 1).str(); }

std::string VectorSpelling::scalarName(QualType type) const {
  return type.getCanonicalType().getUnqualifiedType().getAsString(
      context.facts.context.getPrintingPolicy());
}

std::string VectorSpelling::typeName(QualType element, unsigned lanes) {
  const SyntaxTree &tree = context.facts.tree;
  for (const Decl *decl : context.facts.function.decls()) {
    const auto *alias = dyn_cast<TypedefNameDecl>(decl);
    const DeclStmt *declaration = alias ? tree.declarationOf(*alias) : nullptr;
    const auto *vector = declaration ? alias->getUnderlyingType()->getAs<ExtVectorType>() : nullptr;
    if (vector && vector->getNumElements() == lanes &&
        ASTContext::hasSameUnqualifiedType(vector->getElementType(), element) &&
        tree.regionOf(*declaration).end <= tree.regionOf(place).begin &&
        tree.contains(*tree.parentOf(*declaration), place))
      return alias->getName().str();
  }
  std::string &name = declared[{element.getCanonicalType().getTypePtr(), lanes}];
  if (name.empty()) {
    std::string sdkName = sdkVectorName(element, lanes);
    if (sdkName.empty())
      builder.giveUp();
    name = builder.freshName(sdkName + "_vec");
    newDeclarations.push_back(
        llvm::formatv("using {0} = {1} __attribute__((ext_vector_type({2})));", name,
                      scalarName(element), lanes));
  }
  return name;
}

} // namespace clang::gputidy
