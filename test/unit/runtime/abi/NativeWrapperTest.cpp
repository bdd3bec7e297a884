//===- NativeWrapperTest.cpp ----------------------------------------------===//

#include "LiveRecording.h"
#include "analysis/Warnings.h"

#include <csetjmp>

using namespace jitscope;
using namespace jitscope::test;

template <typename T>
static T *wrap(const char *Name, T *Function, const char *Type) {
  jitscope_function Described{.name = Name};
  void *Wrapper = nullptr;
  EXPECT_EQ(jitscope_wrap(&Described, reinterpret_cast<void *>(Function), Type,
                          &Wrapper),
            0);
  return reinterpret_cast<T *>(Wrapper);
}

static uint64_t Comparisons;

static int compare(const void *A, const void *B) {
  ++Comparisons;
  return *static_cast<const int *>(A) - *static_cast<const int *>(B);
}

TEST(NativeWrapper, PutsALibraryAndItsCallbackInTheTree) {
  LiveRecording Recording;
  int Values[] = {2, 1};
  wrap("qsort", qsort, "void(ptr, u64, u64, ptr)")(
      Values, 2, sizeof(int), wrap("compare", compare, "i32(ptr,ptr)"));
  EXPECT_EQ(Values[0], 1);
  auto Tree = getTree(Recording.look());
  EXPECT_EQ(Tree["qsort"].Calls, 1U);
  EXPECT_EQ(Tree["qsort/compare"].Calls, Comparisons);
}

static double add(int8_t A, uint16_t B, float C, double D, int64_t E, int32_t F,
                  int32_t G, int32_t H, int32_t OnTheStack) {
  return A + B + double(C) + D + double(E) + F + G + H + OnTheStack;
}

static int8_t getNegative() { return -3; }

TEST(NativeWrapper, KeepsArgumentsAndResults) {
  const char *Type = "double(i8, u16, float, double, i64, i32, i32, i32, i32)";
  EXPECT_EQ(wrap("add", add, Type)(-1, 65535, 0.5, 0.25, 1LL << 40, 1, 2, 3, 4),
            add(-1, 65535, 0.5, 0.25, 1LL << 40, 1, 2, 3, 4));
  EXPECT_EQ(wrap("add", add, Type), wrap("add", add, Type));
  EXPECT_EQ(wrap("negative", getNegative, "i8()")(), -3);
}

static void fail() { throw std::runtime_error("failed"); }

TEST(NativeWrapper, LetsAnExceptionThrough) {
  LiveRecording Recording;
  EXPECT_THROW(wrap("fail", fail, "void()")(), std::runtime_error);
  wrap("negative", getNegative, "i8()")();
  EXPECT_EQ(getTree(Recording.look())["negative"].Calls, 1U);
}

static std::jmp_buf Target;
static void jump() { std::longjmp(Target, 1); }

TEST(NativeWrapper, HostRestoresItsPositionAfterALongjmp) {
  LiveRecording Recording;
  jitscope_position Position = jitscope_save_position();
  if (setjmp(Target) == 0)
    wrap("jump", jump, "void()")();
  jitscope_restore_position(Position);
  wrap("negative", getNegative, "i8()")();
  EXPECT_EQ(getTree(Recording.look())["negative"].Calls, 1U);
  EXPECT_TRUE(collectWarnings(Recording.look()).empty());
}

TEST(NativeWrapper, RejectsBadTypes) {
  jitscope_function Described{.name = "bad"};
  void *Wrapper = nullptr;
  for (const char *Type : {"", "i32", "int()", "i32(void)", "i32(i32,)", "()"})
    EXPECT_EQ(jitscope_wrap(&Described, reinterpret_cast<void *>(fail), Type,
                            &Wrapper),
              EINVAL)
        << Type;
}
