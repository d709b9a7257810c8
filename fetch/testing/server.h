#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lockstep::test {

/// A real HTTP server on a free loopback port. It serves on its own threads until it is destroyed.
class Server {
 public:
  /// Header names are lowercase.
  struct Request {
    std::string path;
    std::map<std::string, std::string> query;
    std::map<std::string, std::string> headers;
  };

  /// Except for kImmediate, a response lasts until the server is destroyed or the client disconnects.
  enum class Delivery { kImmediate, kNoResponse, kStallHalfway, kByteByByte };

  struct Response {
    int status = 200;
    std::string body;
    std::map<std::string, std::string> headers;
    /// Closes the connection after this many bytes of the body.
    size_t truncate_after = std::string::npos;
    Delivery delivery = Delivery::kImmediate;
  };

  using Handler = std::function<Response(const Request&)>;

  /// Serves https if `certificate` and `key`, which are file paths, are specified.
  explicit Server(Handler handler, const std::string& certificate = {}, const std::string& key = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// "http://127.0.0.1:PORT"
  const std::string& url() const;

  /// Returns the requests received so far whose path contains `path_substring`.
  std::vector<Request> GetRequests(const std::string& path_substring = {}) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Returns a loopback URL on which no server listens.
std::string GetUnreachableUrl();

}  // namespace lockstep::test
