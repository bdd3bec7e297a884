//===- Sparse.h - A member that most objects leave empty --------*- C++ -*-===//

#ifndef JITSCOPE_PROFILE_SPARSE_H
#define JITSCOPE_PROFILE_SPARSE_H

#include <memory>

namespace jitscope {

/// A value that takes only a pointer's space while it equals T(). A tree may
/// have millions of nodes, and most of them have only a count and a time.
template <typename T> class Sparse {
public:
  Sparse() = default;
  Sparse(const T &Value)
      : Stored(Value == Nothing ? nullptr : std::make_unique<T>(Value)) {}
  Sparse(const Sparse &Other) : Sparse(*Other) {}
  Sparse(Sparse &&) noexcept = default;
  Sparse &operator=(Sparse Other) noexcept {
    Stored = std::move(Other.Stored);
    return *this;
  }

  const T &operator*() const { return Stored ? *Stored : Nothing; }
  const T *operator->() const { return &**this; }

  T &edit() {
    if (!Stored)
      Stored = std::make_unique<T>();
    return *Stored;
  }

  Sparse &operator+=(const T &Added) {
    if (Added != Nothing)
      edit() += Added;
    return *this;
  }

private:
  static inline const T Nothing{};

  std::unique_ptr<T> Stored;
};

} // namespace jitscope

#endif
