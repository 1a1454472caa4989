#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <csetjmp>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <system_error>
#include <utility>

namespace tare::detail {

/// The C library's `_longjmp`. Under `_FORTIFY_SOURCE` that name stands for one which refuses to go
/// to another stack.
[[noreturn]] void unchecked_jump(std::jmp_buf target, int value) noexcept __asm__("_longjmp");

/// Runs a function that can pause at any depth, and go on later. Unlike a thread, it shares the
/// caller's current GPU, last CUDA error and other thread-local state. A switch makes no system
/// call, as `swapcontext` would: it may lie within a sample.
class fiber {
 public:
  /// Each `resume` after `task` has returned calls it again. Let it return before this goes, or its
  /// locals are never destroyed.
  explicit fiber(std::function<void()> task) : task_(std::move(task)) {
    ucontext_t start{};
    getcontext(&start);
    start.uc_stack = {.ss_sp = stack_.get(), .ss_size = stack_bytes};
    makecontext(&start, serve, 0);
    entered = this;
    if (_setjmp(outside_) == 0) setcontext(&start);
  }
  fiber(const fiber&) = delete;
  fiber& operator=(const fiber&) = delete;

  /// Runs the task until it pauses or returns. Throws what the task throws.
  void resume() {
    switch_stacks(outside_, inside_);
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  }

  /// For the task to call.
  void pause() { switch_stacks(inside_, outside_); }

  /// Whether the task has begun and not returned.
  [[nodiscard]] bool unfinished() const { return unfinished_; }

 private:
  /// Eight times a main thread's usual stack. Only the pages that are touched cost memory.
  static constexpr std::size_t stack_bytes = std::size_t{64} << 20U;
  static constexpr std::size_t guard_bytes = std::size_t{1} << 20U;

  struct unmapper {
    void operator()(void* stack) const { munmap(stack, stack_bytes); }
  };

  static void* map_stack() {
    void* const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot map a stack");
    }
    mprotect(stack, guard_bytes, PROT_NONE);  // so that an overflow is a crash
    return stack;
  }

  /// Returns when the other side switches back.
  static void switch_stacks(std::jmp_buf from, std::jmp_buf to) {
    if (_setjmp(from) == 0) unchecked_jump(to, 1);
  }

  [[noreturn]] static void serve() {
    fiber& self = *entered;
    while (true) {
      self.pause();
      self.unfinished_ = true;
      try {
        self.task_();
      } catch (...) {
        self.thrown_ = std::current_exception();
      }
      self.unfinished_ = false;
    }
  }

  static inline thread_local fiber* entered = nullptr;  ///< `makecontext` can pass no pointer
  std::function<void()> task_;
  std::unique_ptr<void, unmapper> stack_{map_stack()};
  std::jmp_buf inside_{};
  std::jmp_buf outside_{};
  std::exception_ptr thrown_;
  bool unfinished_ = false;
};

}  // namespace tare::detail
