//===- AtomicFileTest.cpp -------------------------------------------------===//

#include "runtime/os/AtomicFile.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace fs = std::filesystem;
using jitscope::runtime::writeAtomically;

namespace {
struct AtomicFile : testing::Test {
  AtomicFile() { fs::create_directory(Folder); }
  ~AtomicFile() override { fs::remove_all(Folder); }

  fs::path Folder =
      fs::temp_directory_path() / ("jitscope-" + std::to_string(getpid()));
  fs::path Path = Folder / "profile";
};
} // namespace

static std::string readAll(const fs::path &Path) {
  std::ifstream In(Path);
  return {std::istreambuf_iterator<char>(In), {}};
}

TEST_F(AtomicFile, FailureLeavesTheEarlierFileAndNothingElse) {
  ASSERT_EQ(writeAtomically(Path, "old"), 0);
  rlimit Previous;
  getrlimit(RLIMIT_FSIZE, &Previous);
  rlimit Tight{4, Previous.rlim_max};
  auto *Handler = signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &Tight);
  int Error = writeAtomically(Path, "much too long");
  setrlimit(RLIMIT_FSIZE, &Previous);
  signal(SIGXFSZ, Handler);

  EXPECT_EQ(Error, EFBIG);
  EXPECT_EQ(readAll(Path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(Folder), {}), 1);
}

TEST_F(AtomicFile, FollowsALink) {
  fs::create_symlink("target", Path);
  EXPECT_EQ(writeAtomically(Path, "new"), 0);
  EXPECT_TRUE(fs::is_symlink(Path));
  EXPECT_EQ(readAll(Folder / "target"), "new");
}

TEST_F(AtomicFile, WritesIntoAPipeWithoutReplacingIt) {
  ASSERT_EQ(mkfifo(Path.c_str(), 0600), 0);
  int Reader = open(Path.c_str(), O_RDONLY | O_NONBLOCK);
  EXPECT_EQ(writeAtomically(Path, "new"), 0);
  char Received[8] = {};
  EXPECT_EQ(read(Reader, Received, sizeof(Received)), 3);
  close(Reader);
  EXPECT_TRUE(fs::is_fifo(Path));
}
