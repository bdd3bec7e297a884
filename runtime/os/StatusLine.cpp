//===- StatusLine.cpp - One line at the foot of the terminal --------------===//

#include "runtime/os/StatusLine.h"
#include "runtime/os/Clock.h"
#include "runtime/os/Stream.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

namespace jitscope::runtime::status_line {

namespace {
/// A signal handler may take it, since its holders block signals.
class SpinLock {
public:
  void lock() {
    constexpr timespec Moment = {.tv_nsec = 1'000'000};
    while (IsHeld.exchange(true))
      nanosleep(&Moment, nullptr);
  }
  void unlock() { IsHeld = false; }

private:
  std::atomic<bool> IsHeld = false;
};

using Text = std::array<char, 256>;

struct State {
  char TerminalPath[64] = "";
  pid_t Owner = 0;
  uint64_t StartNs = 0;
  SpinLock Lock;
  /// Empty while the row is not ours.
  Text Shown = {};
  unsigned ShownInRow = 0;
};
} // namespace

static constinit State Line;

namespace {
/// Opened for each use, as the program may have redirected standard error.
class Terminal {
public:
  Terminal() = default;
  ~Terminal() { close(File); }
  Terminal(const Terminal &) = delete;
  Terminal &operator=(const Terminal &) = delete;

  /// Not in the background, and not while an editor or a prompt such as a
  /// debugger's is managing the screen.
  bool isFree() const {
    pid_t Foreground = tcgetpgrp(File);
    termios Modes;
    return (Foreground < 0 || Foreground == getpgrp()) &&
           tcgetattr(File, &Modes) == 0 && (Modes.c_lflag & ICANON);
  }

  /// False after Ctrl-S, when a write would wait for Ctrl-Q.
  bool isReading() const {
    pollfd Writable{.fd = File, .events = POLLOUT};
    return poll(&Writable, 1, 0) > 0 && (Writable.revents & POLLOUT);
  }

  winsize getSize() const {
    winsize Size;
    bool IsKnown =
        ioctl(File, TIOCGWINSZ, &Size) == 0 && Size.ws_row && Size.ws_col;
    return IsKnown ? Size : winsize{.ws_row = 24, .ws_col = 80};
  }

  /// Writes \p Shown in the last row, and lets the first \p ScrollingRows
  /// scroll. It is one write, so no other output can come in between.
  void draw(const char *Shown, unsigned ScrollingRows) const {
    char Codes[sizeof(Text) + 96];
    int Size = snprintf(
        Codes, sizeof(Codes),
        // Let all rows scroll. That moves the cursor, so save and restore it.
        "\0337\033[r\0338"
        // Down and up again, which scrolls if the last row is in use.
        "\033D\033[A"
        // Set the rows that scroll, then clear the last and write faintly.
        "\0337\033[1;%ur\033[%u;1H\033[0m\033[2K\033[2m%s\033[0m\r\0338",
        ScrollingRows, unsigned(getSize().ws_row), Shown);
    writeAll(File, {Codes, size_t(Size)});
  }

private:
  int File = open(Line.TerminalPath, O_WRONLY | O_NOCTTY | O_CLOEXEC);
};
} // namespace

static void hideAndObey(int Number);

/// These would stop or end the process while the terminal is still divided.
/// One that the program handles itself is left alone.
static void replaceHandlers(void (*From)(int), void (*To)(int)) {
  for (int Number : {SIGINT, SIGQUIT, SIGTERM, SIGTSTP}) {
    struct sigaction Action;
    if (sigaction(Number, nullptr, &Action) != 0 || Action.sa_handler != From)
      continue;
    Action.sa_handler = To;
    Action.sa_flags = SA_RESTART;
    sigfillset(&Action.sa_mask);
    sigaction(Number, &Action, nullptr);
  }
}

static void giveRowBack() {
  if (!Line.Shown[0])
    return;
  Terminal Screen;
  Screen.draw("", Screen.getSize().ws_row);
  Line.Shown = {};
  replaceHandlers(hideAndObey, SIG_DFL);
}

static void hideAndObey(int Number) {
  int SavedErrno = errno;
  // It stays locked while the process is stopped, so nothing is drawn again.
  std::unique_lock Lock(Line.Lock, std::defer_lock);
  if (Line.Owner == getpid()) {
    Lock.lock();
    giveRowBack();
  }
  signal(Number, SIG_DFL);
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, Number);
  pthread_sigmask(SIG_UNBLOCK, &Only, nullptr);
  raise(Number);
  errno = SavedErrno;
}

bool prepare() {
  const char *Kind = getenv("TERM");
  // What reads the pipe may be a pager, which needs the whole screen.
  struct stat Output;
  bool IsPiped = fstat(STDOUT_FILENO, &Output) == 0 &&
                 (S_ISFIFO(Output.st_mode) || S_ISSOCK(Output.st_mode));
  if (IsPiped || (Kind && std::string_view(Kind) == "dumb") ||
      ttyname_r(STDERR_FILENO, Line.TerminalPath, sizeof(Line.TerminalPath)))
    return false;
  Line.Owner = getpid();
  Line.StartNs = now();
  return true;
}

/// No character is wider than its bytes, so \p Width bytes cannot wrap.
static Text compose(unsigned Seconds, std::string_view Activity, size_t Width) {
  Text Result = {};
  size_t Size = snprintf(Result.data(), Result.size(), "jitscope: %u:%02u ",
                         Seconds / 60, Seconds % 60);
  Size += Activity.copy(&Result[Size], Result.size() - 1 - Size);
  // A name must not drive the terminal. UTF-8 has controls at C2 80 to C2 9F.
  for (size_t I = 0; I < Size; ++I) {
    auto Byte = uint8_t(Result[I]);
    if (Byte == 0xC2 && I + 1 < Size && uint8_t(Result[I + 1]) < 0xA0)
      Result[I] = Result[I + 1] = '?';
    else if (Byte < ' ' || Byte == 0x7F)
      Result[I] = '?';
  }
  Width = std::min(Width, Result.size() - 2);
  if (Size > Width) {
    size_t Cut = Width - 3;
    while ((uint8_t(Result[Cut]) & 0xC0) == 0x80)
      --Cut;
    std::fill(std::fill_n(&Result[Cut], 3, '.'), Result.data() + Size, '\0');
  }
  return Result;
}

void show(std::string_view Activity) {
  auto Seconds = unsigned((now() - Line.StartNs) / 1'000'000'000);
  if (Line.Owner != getpid() || !Seconds)
    return;
  std::scoped_lock Lock(Line.Lock);
  Terminal Screen;
  if (!Screen.isReading())
    return;
  winsize Size = Screen.getSize();
  if (!Screen.isFree() || Size.ws_row < 4 || Size.ws_col < 20) {
    giveRowBack();
    return;
  }
  Text Wanted = compose(Seconds, Activity, Size.ws_col - 1);
  if (Wanted == Line.Shown && Size.ws_row == Line.ShownInRow)
    return;
  replaceHandlers(SIG_DFL, hideAndObey);
  Line.Shown = Wanted;
  Line.ShownInRow = Size.ws_row;
  Screen.draw(Wanted.data(), Size.ws_row - 1);
}

void hide() {
  if (Line.Owner != getpid())
    return;
  std::scoped_lock Lock(Line.Lock);
  giveRowBack();
}

} // namespace jitscope::runtime::status_line
