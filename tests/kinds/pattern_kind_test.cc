#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/kinds/kind.h"
#include "tests/support/expect.h"

namespace dowser {
namespace {

using test::refused;
using Words = std::vector<std::string>;

constexpr const char* kPlace = "seeds { one: 7 } area { world: true } ";

NormalJob normal(const std::string& text) {
  v1::JobSpec spec;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &spec)) << text;
  return kind_of(spec).normalize(spec, "");
}

v1::JobSpec normal_spec(const std::string& text) { return normal(kPlace + text).spec; }

TEST(PatternKindTest, GivesOneSearchOneSpec) {
  const std::string plain = normal_spec("squares {}").ShortDebugString();
  EXPECT_EQ(normal_spec("ranking { top: 1024 } squares { size: 5 game { edition: EDITION_JAVA "
                        "version: '1.16.5' } }")
                .ShortDebugString(),
            plain);
  EXPECT_EQ(normal(plain).spec.ShortDebugString(), plain);
}

TEST(PatternKindTest, IgnoresTheSeedInBedrockEdition) {
  const NormalJob job =
      normal(std::string(kPlace) + "squares { game { edition: EDITION_BEDROCK } }");
  EXPECT_FALSE(job.spec.has_seeds());
  EXPECT_EQ(job.notices.size(), 1);
  EXPECT_FALSE(kind_of(job.spec).subject(job.spec).value().seeded);
}

TEST(PatternKindTest, RefusesBadJobsAtOnce) {
  const auto job = [](const std::string& text) { return [text] { normal(text); }; };
  const std::string place = kPlace;
  EXPECT_TRUE(refused(job("area { world: true } squares {}"), "--seed"));
  EXPECT_TRUE(refused(job(place + "squares { size: 0 }"), "from 1 to 16"));
  EXPECT_TRUE(refused(job(place + "pattern { rows: '##/#' }"), "row 2"));
  EXPECT_TRUE(refused(job(place + "pattern { rows: '#' game { version: 'soon' } }"), "soon"));
  EXPECT_TRUE(refused(job(place + "squares {} ranking { min_score: 3 }"), "no score"));
  EXPECT_TRUE(refused(job("seeds { one: 7 } area { chunks { x0: 200000000 x1: 200000000 } } "
                          "squares {} ranking { nearest {} }"),
                      "--nearest"));
}

TEST(PatternKindTest, KeysTellShapesApart) {
  const auto key = [](const std::string& text) {
    const v1::JobSpec spec = normal_spec(text);
    return kind_of(spec).subject(spec).value().key;
  };
  EXPECT_EQ(key("squares { size: 3 }"), "squares/java/3");
  EXPECT_EQ(key("pattern { rows: '#./##' }"), "pattern/java/#./##");
  EXPECT_EQ(key("pattern { rows: '#.' any_orientation: true game { edition: EDITION_BEDROCK } }"),
            "pattern/bedrock/#./any-orientation");
}

TEST(PatternKindTest, ShowsTheOrientationThatMatchedAndItsDistance) {
  const v1::JobSpec spec = normal_spec(
      "pattern { rows: '#.' any_orientation: true } ranking { nearest { x: 2 z: -8 } }");
  const auto presenter = kind_of(spec).presenter(spec);
  const Record record{.score = -2500, .seed = 7, .x = 2, .z = -3, .variant = 1};
  EXPECT_EQ(presenter->columns(), (Words{"chunk_x", "chunk_z", "seed", "x", "z", "in_world",
                                         "orientation", "pattern", "distance"}));
  EXPECT_EQ(presenter->row(record, {}),
            (Row{int64_t{2}, int64_t{-3}, LongNumber{"7"}, int64_t{32}, int64_t{-48}, true,
                 std::string("rotated-90"), std::string("#/."), int64_t{50}}));
  EXPECT_EQ(presenter->place(record).value().inspect_arguments,
            (Words{"pattern", "#/.", "--at-chunk", "2,-3", "--seed", "7"}));
}

TEST(PatternKindTest, MarksAHitPastTheWorldBorder) {
  const v1::JobSpec spec = normal_spec("squares {}");
  const auto presenter = kind_of(spec).presenter(spec);
  EXPECT_EQ(presenter->row({.x = 1'874'999}, {}).back(), Value(true));
  EXPECT_EQ(presenter->row({.x = 1'875'000}, {}).back(), Value(false));
}

}  // namespace
}  // namespace dowser
