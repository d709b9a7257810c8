#include "base/text/redactor.h"

#include <cctype>
#include <format>
#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "base/io/digest.h"
#include "base/text/text.h"
#include "lockstep/value.h"

namespace lockstep {
namespace {

TEST(RedactorTest, RedactsSecretThatContainsAnotherSecret) {
  Redactor redactor;
  for (const char* secret : {"", "abc", "abc-suffix"}) redactor.AddSecret(secret);
  EXPECT_EQ(redactor.Redact("abc-suffix, abc"), "***, ***");
}

TEST(RedactorTest, SelectsCredentialsFromEnvironment) {
  Redactor redactor;
  redactor.AddSecrets({{"API_TOKEN", "0123456789abcdef\n"},
                       {"DB_PASS", "z"},
                       {"AWS_SECRET_ACCESS_KEY", "/abc"},
                       {"DATABASE_URL", "postgres://app:p%40ss@db/main?sslkey=k1&mode=ro"},
                       {"all_proxy", "me:pro/xy@127.0.0.1:3128"},
                       {"SERVICE_CREDENTIALS", R"({"id": "first\nsecond"})"},
                       {"PATH", "ordinary"}});
  EXPECT_EQ(redactor.Redact("0123456789abcdef z /abc p@ss k1 pro/xy second ordinary app ro"),
            "*** *** *** *** *** *** *** ordinary app ro");
}

TEST(RedactorTest, RedactsCredentialsOfAnyUrl) {
  EXPECT_EQ(Redactor().Redact("'https://me:p@ss@host/a@v1?ref=b&token=c' git+https://t@host ssh://git@host"),
            "'https://***@host/a@v1?ref=b&token=***' git+https://***@host ssh://git@host");
}

TEST(RedactorTest, PreservesOrdinaryQueryParameters) {
  EXPECT_EQ(Redactor().Redact("https://h/?author=a&keyword=b&sort_key=c&key=d&accessToken=e&api-key=f"),
            "https://h/?author=a&keyword=b&sort_key=c&key=***&accessToken=***&api-key=***");
}

TEST(RedactorTest, RedactsTruncatedSecret) {
  Redactor redactor;
  redactor.AddSecret("0123456789abcdef");
  EXPECT_EQ(redactor.Redact("(0123456789...) 0123456789"), "(***...) 0123456789");
}

TEST(RedactorTest, RedactsNumericSecretWithoutLeadingZeros) {
  Redactor redactor;
  redactor.AddSecret("000481516");
  EXPECT_EQ(redactor.Redact("481516 000481516"), "*** ***");
}

TEST(RedactorTest, RedactsEachIndentedLine) {
  Redactor redactor;
  redactor.AddSecret("first\r\n  second\n}");
  EXPECT_EQ(redactor.Redact("> first\n> second\n> }"), "> ***\n> ***\n> }");
}

TEST(RedactorTest, RedactsBase64AtEveryAlignment) {
  Redactor redactor;
  redactor.AddSecret("0123456789abcdef");
  for (const std::string prefix : {"", "a", "ab"})
    EXPECT_LE(redactor.Redact(EncodeBase64(prefix + "0123456789abcdef!")).size(), 11) << prefix;
}

TEST(RedactorTest, RedactsSecretThatCrossesRange) {
  Redactor redactor;
  redactor.AddSecret("se\"cret");
  const std::string text = R"(a se\"cret b)";
  for (size_t offset = 3; offset < 10; ++offset) {
    EXPECT_EQ(redactor.RedactRange(text, 0, offset), "a ***");
    EXPECT_EQ(redactor.RedactRange(text, offset, text.size()), "*** b");
  }
}

TEST(RedactorTest, DecodesUnicodeEscapes) {
  Redactor redactor;
  redactor.AddSecret("<é\U0001F600");
  EXPECT_EQ(redactor.Redact(R"(\u003c\u00e9\ud83d\ude00 &lt;&#233;&#x1F600; <\303\251\U0001F600)"),
            "*** *** ***");
}

std::string EscapeBytes(std::string_view text, std::format_string<int> format) {
  std::string escaped;
  for (const unsigned char byte : text)
    escaped += std::isalnum(byte) || byte >= 0x80 ? std::string(1, static_cast<char>(byte))
                                                  : std::format(format, int{byte});
  return escaped;
}

TEST(RedactorTest, RedactsRandomSecretsUnderNestedEscapings) {
  const std::vector<std::function<std::string(const std::string&)>> escapers = {
      [](const std::string& text) { return ToJson(text); },
      [](const std::string& text) { return QuoteArgument(text); },
      [](const std::string& text) { return "'" + ReplaceAll(text, "'", "''") + "'"; },
      [](const std::string& text) { return EscapeBytes(text, "%{:02X}"); },
      [](const std::string& text) { return EscapeBytes(text, "&#{};"); },
      [](const std::string& text) { return EscapeBytes(text, "\\x{:02x}"); }};
  const std::vector<std::string> fragments = {"\"",   "'", "\\",  "/",     "\n", "\t",
                                              "\x01", " ", "%41", "&amp;", "é",  "n"};
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::string secret = "QQ";
    for (size_t count = random() % 6; count > 0; --count) secret += fragments[random() % fragments.size()];
    secret += "ZZ";
    std::string text = "before " + secret + " after";
    for (size_t depth = random() % 4; depth > 0; --depth) text = escapers[random() % escapers.size()](text);
    Redactor redactor;
    redactor.AddSecret(secret);
    const std::string redacted = redactor.Redact(text);
    EXPECT_FALSE(redacted.contains("QQ") || redacted.contains("ZZ")) << "seed " << seed << ": " << redacted;
    EXPECT_TRUE(redacted.contains("before") && redacted.contains("after"))
        << "seed " << seed << ": " << redacted;
  }
}

TEST(RedactorTest, RemovesUserInfoAndQueryFromUrl) {
  EXPECT_EQ(RedactUrl("https://me:p@ss@example.com:8443/m/@v/list?key='a b'"),
            "https://example.com:8443/m/@v/list");
  EXPECT_EQ(RedactUrl("http://[::1]:80?key=a"), "http://[::1]:80");
  EXPECT_EQ(RedactUrlCredentials("get 'https://me:pass@example.com/a?key=b' failed"),
            "get 'https://example.com/a' failed");
}

TEST(RedactorTest, OmitsMalformedUrl) {
  for (const char* url : {"me:pass@example.com", "https://me:pa/ss@example.com",
                          "https://me:pa?ss@example.com", "https://me:pa ss@example.com"}) {
    EXPECT_EQ(RedactUrl(url), "(malformed URL)") << url;
  }
}

}  // namespace
}  // namespace lockstep
