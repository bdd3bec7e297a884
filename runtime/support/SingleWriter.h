//===- SingleWriter.h - Fields that other threads only read -----*- C++ -*-===//
//
// A call tree is written by its own thread, and read by the sampler and by
// snapshots. With one writer, no update needs a locked instruction. The fields
// are plain because generated code shares some of them.
//
//===----------------------------------------------------------------------===//

#ifndef JITSCOPE_RUNTIME_SINGLEWRITER_H
#define JITSCOPE_RUNTIME_SINGLEWRITER_H

#include <atomic>
#include <cstdint>
#include <type_traits>

namespace jitscope::runtime {

template <typename T> T observe(const T &Field) {
  return std::atomic_ref(const_cast<T &>(Field))
      .load(std::memory_order_acquire);
}

template <typename T> void publish(T &Field, std::type_identity_t<T> Value) {
  std::atomic_ref(Field).store(Value, std::memory_order_release);
}

inline void increase(uint64_t &Field, uint64_t Amount = 1) {
  publish(Field, Field + Amount);
}

} // namespace jitscope::runtime

#endif
