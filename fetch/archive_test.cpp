#include "fetch/archive.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "fetch/testing/archives.h"

namespace lockstep {
namespace {

using test::ArchiveEntry;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = ArchiveEntry::Kind;

class ArchiveTest : public testing::Test {
 protected:
  std::string ExtractBytes(const std::string& name, const std::string& bytes) {
    fs::remove_all(sandbox / "in");
    return test::GetThrownMessage(
        [&] { ExtractArchive(sandbox.Write("in/" + name, bytes), sandbox / "in/out", 1 << 20); });
  }
  std::string ExtractTar(const std::vector<ArchiveEntry>& entries) {
    return ExtractBytes("a.tar.gz", test::MakeArchive("a.tar.gz", entries));
  }

  test::Sandbox sandbox;
};

TEST_F(ArchiveTest, ExtractsEveryFormatWithoutSpecialPermissions) {
  for (const char* name : {"a.tar", "a.tar.gz", "a.tar.xz", "a.tar.zst", "a.zip"}) {
    EXPECT_TRUE(IsArchiveName(name));
    ASSERT_EQ(ExtractBytes(name, test::MakeArchive(name, {{"./é/tool", "content"}})), "no error") << name;
    EXPECT_EQ(ReadFile(sandbox / "in/out/é/tool"), "content");
    EXPECT_EQ(
        fs::status(sandbox / "in/out/é/tool").permissions() & (fs::perms::set_uid | fs::perms::others_write),
        fs::perms::none);
  }
}

TEST_F(ArchiveTest, PreservesLinksWithinOutputDirectory) {
  ASSERT_EQ(ExtractTar({{"bin/soft", "../lib/real", Kind::kSymbolicLink},
                        {"lib/real", "x"},
                        {"hard", "lib/real", Kind::kHardLink}}),
            "no error");
  EXPECT_EQ(ReadFile(sandbox / "in/out/bin/soft") + ReadFile(sandbox / "in/out/hard"), "xx");
}

TEST_F(ArchiveTest, RejectsEntriesThatEscapeOutputDirectory) {
  const std::string outside_file = sandbox.Write("victim", "safe");
  const std::vector<std::vector<ArchiveEntry>> archives = {
      {{"../../victim", "bad"}},
      {{outside_file, "bad"}},
      {{"link", outside_file, Kind::kSymbolicLink}},
      {{"link", "../../new", Kind::kSymbolicLink}},
      {{"link", outside_file, Kind::kHardLink}, {"link", "bad"}},
      {{"up", "../..", Kind::kSymbolicLink}, {"up/victim", "bad"}},
      {{"up", "../..", Kind::kSymbolicLink}, {"up/new", "x", Kind::kSymbolicLink}},
      {{"here", ".", Kind::kSymbolicLink}, {"out", "here/..", Kind::kSymbolicLink}},
      {{"pipe", "", Kind::kPipe}}};
  for (const auto& entries : archives) {
    EXPECT_THAT(ExtractTar(entries), HasSubstr("cannot extract")) << entries.back().name;
    EXPECT_EQ(ReadFile(outside_file), "safe");
    EXPECT_THAT(ListDirectory(sandbox.path()), ElementsAre(sandbox / "in", outside_file));
  }
}

TEST_F(ArchiveTest, RejectsContentAboveSizeLimit) {
  EXPECT_THAT(ExtractTar({{"zeros", std::string(3 << 20, '\0')}}), HasSubstr("exceeds the limit of 1 MiB"));
  // A streamed zip stores its sizes after the data, so a truncated one declares none.
  const std::string zip = test::MakeArchive("a.zip", {{"zeros", std::string(3 << 20, '\0')}});
  std::string without_sizes = zip.substr(0, zip.rfind("PK\1\2"));
  without_sizes.replace(18, 8, 8, '\0');
  EXPECT_THAT(ExtractBytes("a.zip", without_sizes), HasSubstr("exceeds the limit of 1 MiB"));
}

TEST_F(ArchiveTest, RejectsTruncatedArchive) {
  const std::string complete = test::MakeArchive("a.tar", {{"tool", std::string(50000, 'x')}});
  EXPECT_THAT(ExtractBytes("a.tar", complete.substr(0, 20000)), HasSubstr("cannot extract a.tar"));
}

}  // namespace
}  // namespace lockstep
