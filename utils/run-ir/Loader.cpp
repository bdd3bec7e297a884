//===- Loader.cpp - Reading the user's IR ---------------------------------===//

#include "Loader.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace jitscope {

using LoadedModule = Expected<std::unique_ptr<Module>>;

/// Reads the version that follows \p Marker, as in "LLVM23.1.0".
static Error checkProducer(StringRef Text, StringRef Marker) {
  StringRef Version = Text.split(Marker).second;
  unsigned Major = 0;
  if (Version.consumeInteger(10, Major) || Major <= LLVM_VERSION_MAJOR)
    return Error::success();
  return createStringError(
      formatv("it comes from LLVM {0}, which is newer than jitscope's LLVM {1}",
              Major, LLVM_VERSION_MAJOR));
}

static LoadedModule parseBitcode(MemoryBufferRef Buffer, LLVMContext &Context) {
  // Newer bitcode may load without an error, and mean something else.
  if (auto Producer = expectedToOptional(getBitcodeProducerString(Buffer)))
    if (Error TooNew = checkProducer(*Producer, "LLVM"))
      return TooNew;
  LoadedModule M = parseBitcodeFile(Buffer, Context);
  if (!M)
    return createStringError("invalid bitcode: " + toString(M.takeError()));
  return M;
}

static LoadedModule parseText(MemoryBufferRef Buffer, LLVMContext &Context) {
  StringRef Text = Buffer.getBuffer();
  // Windows PowerShell writes what is redirected as UTF-16.
  std::string Converted;
  if (ArrayRef<char> Bytes(Text.begin(), Text.end());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M =
          parseAssembly({Text, Buffer.getBufferIdentifier()}, Problem, Context))
    return M;

  std::string Where =
      formatv("line {0}: {1}", Problem.getLineNo(), Problem.getMessage());
  if (Error TooNew = checkProducer(Text, "clang version "))
    return createStringError(toString(std::move(TooNew)) + ": " + Where);
  return createStringError(
      formatv("invalid IR, or IR from an LLVM newer than {0}: {1}",
              LLVM_VERSION_MAJOR, Where));
}

static Error check(Module &M, const Triple &Host) {
  std::string Problems;
  raw_string_ostream OS(Problems);
  bool BrokenDebugInfo = false;
  if (verifyModule(M, &OS, &BrokenDebugInfo))
    return createStringError("invalid IR: " + StringRef(Problems).rtrim());
  if (BrokenDebugInfo ||
      getDebugMetadataVersionFromModule(M) != DEBUG_METADATA_VERSION)
    StripDebugInfo(M);

  Triple Target(M.getTargetTriple());
  if (!Target.str().empty() &&
      (Target.getArch() != Host.getArch() ||
       Target.getObjectFormat() != Host.getObjectFormat()))
    return createStringError("it is for " + Target.str() +
                             ", and this machine is " + Host.str());
  return Error::success();
}

LoadedModule loadModule(StringRef Path, const Triple &Host,
                        LLVMContext &Context) {
  // The readers would verify a module with debug information, and abort.
  const char *Arguments[] = {"jitscope", "-disable-auto-upgrade-debug-info"};
  cl::ParseCommandLineOptions(std::size(Arguments), Arguments);

  auto File = errorOrToExpected(MemoryBuffer::getFile(Path));
  if (!File)
    return File.takeError();
  StringRef Bytes = (*File)->getBuffer();
  LoadedModule M = isBitcode(Bytes.bytes_begin(), Bytes.bytes_end())
                       ? parseBitcode(**File, Context)
                       : parseText(**File, Context);
  if (M)
    if (Error Unfit = check(**M, Host))
      return Unfit;
  return M;
}

} // namespace jitscope
