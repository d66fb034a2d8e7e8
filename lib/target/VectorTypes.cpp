#include "gpu-tidy/target/VectorTypes.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"

namespace clang::gputidy {

static StringRef sdkElementName(QualType element) {
  const auto *builtin = element->getAs<BuiltinType>();
  switch (builtin ? builtin->getKind() : BuiltinType::Void) {
  case BuiltinType::Char_S:
  case BuiltinType::SChar:
    return "char";
  case BuiltinType::UChar:
    return "uchar";
  case BuiltinType::Short:
    return "short";
  case BuiltinType::UShort:
    return "ushort";
  case BuiltinType::Int:
    return "int";
  case BuiltinType::UInt:
    return "uint";
  case BuiltinType::Long:
    return "long";
  case BuiltinType::ULong:
    return "ulong";
  case BuiltinType::LongLong:
    return "longlong";
  case BuiltinType::ULongLong:
    return "ulonglong";
  case BuiltinType::Float:
    return "float";
  case BuiltinType::Double:
    return "double";
  default:
    return "";
  }
}

std::string sdkVectorName(QualType element, unsigned components) {
  StringRef name = sdkElementName(element);
  return name.empty() ? "" : name.str() + std::to_string(components);
}

std::optional<VectorShape> vectorShapeOf(QualType type) {
  if (const auto *vector = type->getAs<VectorType>())
    return VectorShape{VectorShape::Family::Clang, vector->getElementType(),
                       vector->getNumElements()};
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !isFromSystem(*record))
    return std::nullopt;
  StringRef name = identifierOf(record);
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record)) {
    if (name != "HIP_vector_type" && name != "HIP_vector_base")
      return std::nullopt;
    const TemplateArgumentList &arguments = instance->getTemplateArgs();
    return VectorShape{VectorShape::Family::Hip, arguments[0].getAsType(),
                       static_cast<unsigned>(arguments[1].getAsIntegral().getZExtValue())};
  }
  if (!record->hasDefinition() || record->field_empty())
    return std::nullopt;
  QualType element = record->field_begin()->getType();
  unsigned components = record->getNumFields();
  if (name.empty() || name != sdkVectorName(element, components))
    return std::nullopt;
  return VectorShape{VectorShape::Family::Cuda, element, components};
}

bool isSdkValueType(QualType type) {
  if (vectorShapeOf(type))
    return true;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  StringRef name = identifierOf(record);
  return (name.starts_with("__half") || name.contains("bfloat16")) && isFromSdk(*record);
}

static QualType objectType(const Expr &base) {
  return base.getType()->isPointerType() ? base.getType()->getPointeeType() : base.getType();
}

const Expr *vectorOfComponent(const Expr &component) {
  if (component.isTypeDependent() || !component.getType()->isArithmeticType())
    return nullptr;
  if (const auto *element = dyn_cast<ExtVectorElementExpr>(&component))
    return element->getBase()->IgnoreParenImpCasts();
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&component))
    return subscript->getBase()->getType()->isVectorType()
               ? subscript->getBase()->IgnoreParenImpCasts()
               : nullptr;
  const auto *member = dyn_cast<MemberExpr>(&component);
  if (!member)
    return nullptr;
  // HIP keeps the components in an anonymous struct inside an anonymous union.
  const Expr *base = member->getBase()->IgnoreParenImpCasts();
  while (isa<MemberExpr>(base) && identifierOf(cast<MemberExpr>(base)->getMemberDecl()).empty())
    base = cast<MemberExpr>(base)->getBase()->IgnoreParenImpCasts();
  return vectorShapeOf(objectType(*base)) ? base : nullptr;
}

} // namespace clang::gputidy
