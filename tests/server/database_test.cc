#include "server/store/database.h"

#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "tests/server/test_server.h"
#include "tests/support/expect.h"

namespace dowser::test {
namespace {

namespace fs = std::filesystem;
using server::Connection;

class Database : public ServerTest {
 protected:
  Connection connect() const { return {options_.database, Connection::Mode::kReadWrite}; }

  void expect_refused_untouched(ErrorCode code, std::string_view words) {
    const std::string before = read_file(options_.database);
    EXPECT_TRUE(fails([&] { start(); }, code, words));
    EXPECT_TRUE(fails([&] { read_database(options_.database); }, code, words));
    EXPECT_TRUE(fails([&] { back_up_database(options_.database, folder_.file("copy")); }, code));
    EXPECT_TRUE(read_file(options_.database) == before);
  }
};

// No file of this process can be written past its start while this lives.
class FullDisk {
 public:
  FullDisk() : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit none{0, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &none);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  void (*old_handler_)(int);
  rlimit old_limit_{};
};

TEST_F(Database, ThatIsNoDatabaseIsRefusedUntouched) {
  for (const std::string& text :
       {std::string("x"), std::string("notes\n"), std::string(9000, 'x')}) {
    write_file(options_.database, text);
    expect_refused_untouched(ErrorCode::kInvalid, "not a Dowser database");
  }
  options_.database = folder_.path();
  EXPECT_TRUE(refused([&] { start(); }, "not a Dowser database"));
}

TEST_F(Database, OfAnotherProgramIsRefusedUntouched) {
  write_file(options_.database, "");
  connect().run_script("CREATE TABLE recipes (name TEXT); PRAGMA user_version = 1");
  expect_refused_untouched(ErrorCode::kInvalid, "not a Dowser database");
}

TEST_F(Database, FromANewerReleaseIsRefusedUntouched) {
  start().stop();
  connect().run_script("PRAGMA user_version = 1000");
  expect_refused_untouched(ErrorCode::kConflict, "newer release");
}

TEST_F(Database, TakesOneCoordinatorUnderAnyName) {
  options_.database = folder_.path() / "new folder" / "100%?#.db";
  const v1::Job job = submit(tally_spec(10));
  ServerOptions second = options_;
  second.database = folder_.file("alias.db");
  fs::create_symlink(options_.database, second.database);
  EXPECT_THROW(Server{second}, DatabaseUnavailable);
  server_->stop();
  EXPECT_EQ(Server(second).api().list_jobs({}).jobs(0).id(), job.id());
}

TEST_F(Database, KnowsNetworkFileSystems) {
  EXPECT_STREQ(server::network_file_system(0x6969), "NFS");
  EXPECT_STREQ(server::network_file_system(static_cast<int32_t>(0xff534d42)), "SMB");
  EXPECT_EQ(server::network_file_system(0xef53), nullptr);  // ext4.
}

TEST_F(Database, IsReadAndBackedUpWhileInUse) {
  const v1::Job job = search(tally_spec(500));
  const fs::path copy = folder_.file("copy.db");
  back_up_database(options_.database, copy);
  EXPECT_TRUE(fails([&] { back_up_database(options_.database, copy); }, ErrorCode::kInvalid));
  EXPECT_TRUE(fails([&] { back_up_database(options_.database, folder_.file("absent/copy")); },
                    ErrorCode::kInvalid));
  EXPECT_TRUE(fails([&] { read_database(folder_.file("missing")); }, ErrorCode::kNotFound));
  for (const fs::path& file : {options_.database, copy}) {
    const std::unique_ptr<JobApi> reader = read_database(file);
    EXPECT_EQ(list_all(*reader, about<v1::ListRecordsRequest>(job)), records_of(job));
    EXPECT_TRUE(
        refused([&] { reader->delete_job(about<v1::DeleteJobRequest>(job)); }, "only read"));
  }
  options_.database = copy;
  start();
  EXPECT_EQ(now(job).state(), v1::JOB_STATE_DONE);
}

TEST_F(Database, OnAFullDiskAcknowledgesNothingLosesNothingAndGoesOnLater) {
  const v1::Job job = submit(tally_spec(9000));
  RemoteWorker first(server_->endpoint(), {}, 1);
  ASSERT_TRUE(eventually([&] { return now(job).done_unit_count() == 200; }));
  {
    const FullDisk full;
    EXPECT_TRUE(fails([&] { submit(tally_spec(10)); }, ErrorCode::kUnavailable, "has room"));
    EXPECT_EQ(first.ending().code(), ErrorCode::kUnavailable);
    EXPECT_EQ(RemoteWorker(server_->endpoint()).ending().code(), ErrorCode::kUnavailable);
    EXPECT_EQ(now(job).done_unit_count(), 200);
    EXPECT_NE(now(job).waiting_reason().find("has room"), std::string::npos);
  }
  EXPECT_EQ(submit(tally_spec(10)).id(), job.id() + 1);
  const RemoteWorker second(server_->endpoint());
  EXPECT_EQ(wait_for(job).state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(records_of(job), plain_answer(job.spec()).records);
}

TEST_F(Database, FailsAnUnfinishedJobWhoseModelHasBeenFixed) {
  const v1::Job job = submit(tally_spec(10));
  server_->stop();
  connect().run_script("UPDATE jobs SET model_version = 0");
  start();
  EXPECT_TRUE(now(job).outdated());
  EXPECT_EQ(now(job).state(), v1::JOB_STATE_FAILED);
  EXPECT_NE(now(job).failure().find("submit it again"), std::string::npos);
}

TEST_F(Database, HasViewsWithStableColumns) {
  const v1::Job job = search(top_list_spec(50, 3));
  Connection sql(options_.database, Connection::Mode::kReadOnly);
  const auto columns = [&](const std::string& view) {
    return sql.scalar<std::string>("SELECT group_concat(name) FROM pragma_table_info(?)", view);
  };
  EXPECT_TRUE(columns("jobs_view")
                  .starts_with("id,name,kind,subject,description,state,failure,priority,progress,"
                               "done_work,total_work,work_name,tally,record_count,cut_short,"
                               "created_at,ended_at,active_seconds"));
  EXPECT_TRUE(columns("records_view")
                  .starts_with("job_id,job_name,kind,subject,batch,score,seed,x,z,block_x,block_z,"
                               "variant,detail,imported"));
  EXPECT_EQ(
      sql.scalar<std::string>(
          "SELECT printf('%s %g %d %d', state, progress, record_count, cut_short) FROM jobs_view"),
      "done 1 3 1");
  EXPECT_EQ(sql.scalar<int64_t>("SELECT count(*) FROM records_view WHERE seed IS NULL"), 3);
  EXPECT_EQ(sql.scalar<int64_t>("SELECT block_x FROM records_view ORDER BY score DESC, x"),
            job.best().x());
}

}  // namespace
}  // namespace dowser::test
