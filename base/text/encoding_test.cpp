#include "base/text/encoding.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

using namespace std::string_view_literals;
using testing::EndsWith;
using testing::StartsWith;

TEST(EncodingTest, DetectsEachEncoding) {
  EXPECT_EQ(DetectEncoding(""), Encoding::kUtf8);
  EXPECT_EQ(DetectEncoding("café"), Encoding::kUtf8);
  EXPECT_EQ(DetectEncoding("caf\xE9"), Encoding::kInvalidUtf8);
  EXPECT_EQ(DetectEncoding("\xEF\xBB\xBFx"), Encoding::kUtf8WithBom);
  EXPECT_EQ(DetectEncoding("\xFF\xFEx\0"sv), Encoding::kUtf16WithBom);
  EXPECT_EQ(DetectEncoding("\xFE\xFF\0x"sv), Encoding::kUtf16WithBom);
  EXPECT_EQ(DetectEncoding("x\0"sv), Encoding::kWideOrBinary);
  EXPECT_EQ(DetectEncoding("\xFF\xFE\0\0x\0\0\0"sv), Encoding::kWideOrBinary);
  EXPECT_EQ(DetectEncoding("version https://git-lfs.github.com/spec/v1\n"), Encoding::kLfsPointer);
}

TEST(EncodingTest, ThrowsUnlessEncodingIsAccepted) {
  const auto get_error = [](AcceptedEncodings accepted) {
    return test::GetThrownMessage([&] { ValidateEncoding("\xEF\xBB\xBFx", "f", accepted); });
  };
  EXPECT_EQ(get_error({Encoding::kUtf8WithBom}), "no error");
  EXPECT_THAT(get_error({Encoding::kInvalidUtf8}), StartsWith("f:1: the file starts with a byte order mark"));
}

TEST(EncodingTest, HintReportsInvalidUtf8AnywhereInFile) {
  const test::Sandbox sandbox;
  const fs::path file = sandbox.Write("f", std::string(kByteOrderMark) + std::string(1000, ' ') + "\xE9");
  EXPECT_THAT(FormatEncodingHint(file, {Encoding::kUtf8WithBom}),
              EndsWith("f is not valid UTF-8: save it as UTF-8"));
  EXPECT_EQ(FormatEncodingHint(file, {Encoding::kUtf8WithBom, Encoding::kInvalidUtf8}), "");
  EXPECT_EQ(FormatEncodingHint(sandbox / "absent", {}), "");
}

}  // namespace
}  // namespace lockstep
