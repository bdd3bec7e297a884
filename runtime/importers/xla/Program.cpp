//===- Program.cpp - What an XLA program's kernels stand for --------------===//

#include "runtime/importers/xla/Program.h"
#include "runtime/importers/xla/Protobuf.h"

namespace jitscope::runtime::xla {

namespace {
namespace hlo {
enum HloProto { Module = 1 };
enum HloModuleProto { Computations = 3, ProgramShape, ModuleId };
enum HloComputationProto { Instructions = 2, ComputationId = 5 };
enum HloInstructionProto { Name = 1, Opcode, Metadata = 7, CalledIds = 38 };
enum OpMetadata { OpName = 2 };
enum ProgramShapeProto { Parameters = 1 };
enum ShapeProto { ElementType = 2, Dimensions };
} // namespace hlo
} // namespace

static std::string formatShape(std::string_view Shape) {
  // By PrimitiveType.
  constexpr std::string_view Types[] = {
      "?",         "bool",     "int8",    "int16",     "int32",
      "int64",     "uint8",    "uint16",  "uint32",    "uint64",
      "float16",   "float32",  "float64", "tuple",     "opaque",
      "complex64", "bfloat16", "token",   "complex128"};
  uint64_t Type = findField(Shape, hlo::ElementType).Number;
  std::string Text(Types[Type < std::size(Types) ? Type : 0]);
  Text += '[';
  for (uint64_t Size : unpackNumbers(findField(Shape, hlo::Dimensions).Bytes))
    Text += (Text.back() == '[' ? "" : ",") + std::to_string(Size);
  return Text + ']';
}

/// Splits "jit(step)/jit(inner)/tanh", less the function's own name.
static std::vector<std::string> splitOpName(std::string_view OpName) {
  // Merged instructions list all their names.
  OpName = OpName.substr(0, OpName.find(";jit("));
  std::vector<std::string> Path(1);
  int Depth = 0;
  for (char C : OpName) {
    Depth += (C == '(') - (C == ')');
    if (C == '/' && Depth == 0)
      Path.emplace_back();
    else
      Path.back() += C;
  }
  if (Path.front().starts_with("jit("))
    Path.erase(Path.begin());
  std::erase(Path, "");
  // JAX wraps the body of a loop in this.
  if (!Path.empty() && Path.back() != "closed_call")
    std::erase(Path, "closed_call");
  for (std::string &Name : Path)
    if (Name.starts_with("jit(") && Name.ends_with(')'))
      Name = Name.substr(4, Name.size() - 5);
  return Path;
}

uint64_t readProgramId(std::string_view Module) {
  return findField(Module, hlo::ModuleId).Number;
}

/// XLA may give such an instruction the name of a lighter one that it replaces.
static void nameIfHeavy(Instruction &I, std::string_view Opcode) {
  bool IsCollective = Opcode.starts_with("all-") || Opcode == "reduce-scatter";
  if (Opcode != "dot" && Opcode != "convolution" && !IsCollective)
    return;
  I.IsHeavy = true;
  I.Path.resize(std::max<size_t>(I.Path.size(), 1));
  I.Path.back() = Opcode == "dot" ? "dot_general" : Opcode;
}

Program::Program(std::string_view Serialised) {
  try {
    read(Serialised);
  } catch (const protozero::exception &) {
    Signature.clear();
    Instructions.clear();
  }
}

void Program::read(std::string_view Serialised) {
  std::string_view Module = findField(Serialised, hlo::Module).Bytes;
  forEachWithTag(findField(Module, hlo::ProgramShape).Bytes, hlo::Parameters,
                 [&](std::string_view Shape) {
                   Signature += Signature.empty() ? "" : ", ";
                   Signature += formatShape(Shape);
                 });
  if (!Module.empty())
    Signature = '(' + Signature + ')';

  std::map<uint64_t, std::vector<Instruction *>> Bodies;
  forEachWithTag(Module, hlo::Computations, [&](std::string_view Computation) {
    auto &Body = Bodies[findField(Computation, hlo::ComputationId).Number];
    forEachWithTag(Computation, hlo::Instructions, [&](std::string_view Each) {
      std::string Name(findField(Each, hlo::Name).Bytes);
      Instruction &Added = Instructions[Name];
      Added.Path = splitOpName(
          findField(findField(Each, hlo::Metadata).Bytes, hlo::OpName).Bytes);
      std::string_view Opcode = findField(Each, hlo::Opcode).Bytes;
      nameIfHeavy(Added, Opcode);
      Body.push_back(&Added);
      // A computation comes before those that call it.
      for (uint64_t Id : unpackNumbers(findField(Each, hlo::CalledIds).Bytes))
        for (Instruction *Called : Bodies[Id]) {
          Called->Caller = Name;
          if (Called->IsHeavy && Opcode == "fusion")
            Added.Path = Called->Path;
        }
    });
  });
}

} // namespace jitscope::runtime::xla
