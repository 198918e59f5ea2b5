/* GCC sees a null `this` in a branch of CXXRecordDecl::bases that is never taken. */
#pragma GCC diagnostic ignored "-Wnonnull"

#include "compiler/frontend/declarations.h"

extern "C" {
#include "abi/kernel_info.h"
#include "compiler/ir/module.h"
}

#include "compiler/compat/clang.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace
{

constexpr const char *EVENT = "ocl_event";
constexpr uint64_t WORD_BITS = 32;

void defineInlineKernel(Decl &declaration)
{
    auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (!function || !function->isInlined() || !compat::isKernel(*function))
        return;
    for (FunctionDecl *each : function->redecls())
        each->setInlineSpecified(false);
    function->addAttr(WeakAttr::CreateImplicit(function->getASTContext()));
}

void makeNullQueues(Decl &declaration)
{
    auto *variable = dyn_cast<VarDecl>(&declaration);
    SmallVector<Stmt *> waiting = {variable ? variable->getInit() : declaration.getBody()};
    while (!waiting.empty()) {
        Stmt *statement = waiting.pop_back_val();
        if (!statement)
            continue;
        auto *zero = dyn_cast<ImplicitCastExpr>(statement);
        if (zero && zero->getCastKind() == CK_NullToPointer && zero->getType()->isQueueT())
            zero->setCastKind(CK_ZeroToOCLOpaqueType);
        if (auto *block = dyn_cast<BlockExpr>(statement))
            waiting.push_back(block->getBody());
        llvm::append_range(waiting, statement->children());
    }
}

class Mender final : public ASTConsumer
{
  public:
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            visit(*declaration);
        return true;
    }

  private:
    static void visit(Decl &declaration)
    {
        if (isa<LinkageSpecDecl, NamespaceDecl, RecordDecl>(declaration))
            for (Decl *inner : cast<DeclContext>(declaration).decls())
                visit(*inner);
        defineInlineKernel(declaration);
        makeNullQueues(declaration);
    }
};

class FloatMap
{
  public:
    FloatMap(const ASTContext &types, QualType element) : context(types)
    {
        if (element->isIncompleteType() || !element->isConstantSizeType())
            return;
        uint64_t bits = context.getTypeSize(element);
        if (bits % WORD_BITS || bits / WORD_BITS > LW_MOST_FLOAT_WORDS)
            return;
        words.assign(bits / WORD_BITS, LW_WORD_OTHER);
        mark(element, 0);
    }

    StringRef text() const
    {
        return words.find_first_not_of(LW_WORD_OTHER) == std::string::npos ? StringRef() : words;
    }

  private:
    void markEach(QualType element, uint64_t count, uint64_t offset)
    {
        for (uint64_t i = 0; i < count && context.getTypeSize(element); i++)
            mark(element, offset + (i * context.getTypeSize(element)));
    }

    /* In a union, a word that may be floating counts as that. */
    void markRecord(const RecordDecl &record, uint64_t offset)
    {
        const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
        for (const FieldDecl *field : record.fields())
            mark(field->getType(), offset + layout.getFieldOffset(field->getFieldIndex()));
        if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
            for (const CXXBaseSpecifier &base : derived->bases())
                if (!base.isVirtual())
                    mark(base.getType(),
                         offset + context.toBits(layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl())));
    }

    void mark(QualType type, uint64_t offset)
    {
        if (const auto *atomic = type->getAs<AtomicType>()) {
            mark(atomic->getValueType(), offset);
        } else if (const auto *vector = type->getAs<VectorType>()) {
            markEach(vector->getElementType(), vector->getNumElements(), offset);
        } else if (const ConstantArrayType *array = context.getAsConstantArrayType(type)) {
            markEach(array->getElementType(), array->getZExtSize(), offset);
        } else if (const RecordDecl *record = type->getAsRecordDecl()) {
            markRecord(*record, offset);
        } else if (type->isRealFloatingType()) {
            uint64_t bits = context.getTypeSize(type);
            if (bits >= WORD_BITS && offset % bits == 0)
                words.replace(offset / WORD_BITS, bits / WORD_BITS, bits / WORD_BITS,
                              bits == WORD_BITS ? LW_WORD_FLOAT : LW_WORD_DOUBLE);
        }
    }

    const ASTContext &context;
    std::string words;
};

} // namespace

std::unique_ptr<ASTConsumer> lw_mend_declarations()
{
    return std::make_unique<Mender>();
}

void lw_make_events_pointers(ASTContext &context)
{
    const TypeDecl *record = context.buildImplicitRecord(EVENT);
    QualType pointee = context.getAddrSpaceQualType(context.getTypeDeclType(record), LangAS::opencl_private);
    context.OCLEventTy = context.getCanonicalType(context.getPointerType(pointee));
}

void lw_restore_event_symbol(llvm::Function &builtin)
{
    std::string symbol = builtin.getName().str();
    size_t at = symbol.find(std::string("P9") + EVENT);
    if (at != std::string::npos)
        builtin.setName(symbol.erase(at, 1));
}

void lw_describe_floats(const FunctionDecl &source, llvm::Function &kernel)
{
    SmallVector<llvm::Metadata *> maps;
    for (const ParmVarDecl *parameter : source.parameters()) {
        QualType type = parameter->getType();
        FloatMap map(source.getASTContext(), type->isPointerType() ? type->getPointeeType() : source.getReturnType());
        maps.push_back(llvm::MDString::get(kernel.getContext(), map.text()));
    }
    kernel.setMetadata(LW_FLOATS_METADATA, llvm::MDNode::get(kernel.getContext(), maps));
}
