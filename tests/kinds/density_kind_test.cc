#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <string>

#include "core/kinds/kind.h"
#include "tests/support/expect.h"

namespace dowser {
namespace {

NormalJob normal_job(const std::string& text) {
  v1::JobSpec spec;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &spec)) << text;
  return kind_of(spec).normalize(spec, "");
}

const std::string kWorld42 = "area { world: true } seeds { one: 42 } ";

std::string key_of(const std::string& text) {
  const v1::JobSpec spec = normal_job(text).spec;
  return kind_of(spec).subject(spec).value_or(Subject{}).key;
}

TEST(DensityKinds, GiveOneSearchOneSpec) {
  const auto bytes = [](const std::string& kind) {
    const v1::JobSpec spec = normal_job(kWorld42 + kind).spec;
    EXPECT_EQ(kind_of(spec).normalize(spec, "").spec.SerializeAsString(), spec.SerializeAsString());
    return spec.SerializeAsString();
  };
  EXPECT_EQ(bytes("cluster {}"), bytes("cluster { mask: 'Ring' game { version: '1.16.5' } }"));
  EXPECT_EQ(bytes("cluster { mask: '7x3' }"), bytes("cluster { mask: '07X3' }"));
  EXPECT_EQ(bytes("farm { height: -20 }"), bytes("farm { height: 20 }"));
  EXPECT_NE(bytes("cluster { mask: '7x3' }"), bytes("cluster { mask: '3x7' }"));
}

// Databases hold these keys.
TEST(DensityKinds, NameTheirSubjects) {
  EXPECT_EQ(key_of(kWorld42 + "cluster {}"), "cluster/java/ring/sites");
  EXPECT_EQ(
      key_of(kWorld42 + "farm { height: 9 overlapping: true game { edition: EDITION_BEDROCK } }"),
      "farm/bedrock/9/overlapping");
}

TEST(DensityKinds, RefuseWhatTheyCannotSearch) {
  const auto refused = [](const std::string& text, std::string_view words) {
    return test::refused([&] { normal_job(text); }, words);
  };
  EXPECT_TRUE(refused("area { world: true } cluster {}", "--seed"));
  EXPECT_TRUE(refused(kWorld42 + "cluster { mask: '33x1' }", "--mask"));
  EXPECT_TRUE(refused(kWorld42 + "cluster { game { version: 'latest!' } }", "latest!"));
  EXPECT_TRUE(refused(kWorld42 + "farm { height: -2147483648 }", "--height"));
  EXPECT_TRUE(refused(kWorld42 + "farm {} ranking { all: true }", "--min-count"));
  EXPECT_TRUE(
      refused("area { chunks { x1: 200000000 } } seeds { one: 1 } farm {}", "2,000,000,000"));
}

TEST(DensityKinds, ShowBlocksBesideChunks) {
  const auto row = [](const std::string& kind, const Record& record) {
    const v1::JobSpec spec = normal_job(kWorld42 + kind).spec;
    const auto presenter = kind_of(spec).presenter(spec);
    Row values = presenter->row(record, {});
    EXPECT_EQ(values.size(), presenter->columns().size());
    return values;
  };
  const auto number = [](int64_t value) { return Value(value); };
  EXPECT_EQ(row("cluster {}", {50, 42, -3, 1'875'000}),
            (Row{number(50), number(-3), number(1'875'000), LongNumber{"42"}, number(-48),
                 number(30'000'000), false}));
  EXPECT_EQ(row("farm { game { edition: EDITION_BEDROCK } }", {9000, 0, -17, 16}),
            (Row{number(9000), number(-17), number(16), Value(), number(-2), number(1), true}));
}

TEST(DensityKinds, KnowAnswersThatTheirPlansConfirm) {
  for (const char* name : {"cluster", "farm"}) {
    const Kind& kind = *find_kind(name);
    for (const KnownAnswer& known : kind.known_answers()) {
      const auto plan = kind.plan(kind.normalize(known.spec, "").spec, 1, "");
      for (const Record& record : known.records) EXPECT_EQ(plan->verify(record), Verdict::kTrue);
    }
  }
}

}  // namespace
}  // namespace dowser
