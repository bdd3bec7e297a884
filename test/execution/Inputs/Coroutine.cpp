#include <coroutine>

// NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
namespace {
struct Counter {
  struct promise_type {
    Counter get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };

  std::coroutine_handle<> Handle;
};
} // namespace
// NOLINTEND(readability-identifier-naming)

static Counter counter(int &Count) {
  for (;; ++Count)
    co_await std::suspend_always();
}

int main() {
  int Count = 0;
  std::coroutine_handle<> Handle = counter(Count).Handle;
  Handle.resume();
  Handle.resume();
  Handle.destroy();
  return Count != 1;
}
