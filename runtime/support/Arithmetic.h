//===- Arithmetic.h - Sums that cannot wrap round ---------------*- C++ -*-===//

#ifndef JITSCOPE_RUNTIME_ARITHMETIC_H
#define JITSCOPE_RUNTIME_ARITHMETIC_H

#include <cstdint>

namespace jitscope::runtime {

/// A difference of figures that were read at slightly different moments.
inline uint64_t minusOrZero(uint64_t Later, uint64_t Earlier) {
  return Later > Earlier ? Later - Earlier : 0;
}

} // namespace jitscope::runtime

#endif
