//===- Compiler.h - From expressions to IR ----------------------*- C++ -*-===//
//
// A value is an int or a float. An operation, or a call, gives a float if any
// of its operands is one.
//
//===----------------------------------------------------------------------===//

#ifndef EXPRESSION_COMPILER_H
#define EXPRESSION_COMPILER_H

#include "Parser.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"

class Compiler {
public:
  Compiler(llvm::orc::LLJIT &Jit, std::string File)
      : Jit(Jit), File(std::move(File)) {}

  /// Takes (define (name parameters...) body).
  void define(const Expression &Definition);

  /// Compiles and runs \p E, and returns its value as text.
  std::string evaluate(const Expression &E);

private:
  /// A module that is being written.
  struct Unit {
    std::unique_ptr<llvm::LLVMContext> Context =
        std::make_unique<llvm::LLVMContext>();
    std::unique_ptr<llvm::Module> IR =
        std::make_unique<llvm::Module>("expression", *Context);
    llvm::IRBuilder<> Builder{*Context};
    llvm::StringMap<llvm::Value *> Variables;
  };

  llvm::Value *emit(Unit &U, const Expression &E);
  llvm::Value *emitIf(Unit &U, const Expression &E);
  llvm::Value *emitCall(Unit &U, const Expression &E,
                        llvm::ArrayRef<llvm::Value *> Arguments);
  void specialise(const Expression &Definition, llvm::ArrayRef<bool> IsFloat);
  void add(Unit &U);

  llvm::orc::LLJIT &Jit;
  std::string File;
  llvm::StringMap<const Expression *> Definitions;
  llvm::StringSet<> Specialised;
};

#endif
