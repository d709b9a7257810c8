#include "fetch/testing/server.h"

#include <atomic>
#include <mutex>
#include <thread>

#include <httplib.h>

#include "base/testing/sandbox.h"
#include "base/text/text.h"

namespace lockstep::test {

struct Server::Impl {
  void HandleRequest(const Handler& handler, const httplib::Request& raw_request,
                     httplib::Response& raw_response) {
    Request request{raw_request.path, {raw_request.params.begin(), raw_request.params.end()}, {}};
    for (const auto& [name, value] : raw_request.headers) request.headers[ToLower(name)] = value;
    {
      const std::scoped_lock lock(mutex);
      requests.push_back(request);
    }
    const auto response = std::make_shared<Response>(handler(request));
    if (response->delivery == Delivery::kNoResponse) is_stopping.wait(false);
    raw_response.status = response->status;
    for (const auto& [name, value] : response->headers) raw_response.set_header(name, value);
    if (response->body.empty()) return;
    raw_response.set_content_provider(
        response->body.size(), "application/octet-stream",
        [this, response](size_t offset, size_t /*length*/, httplib::DataSink& sink) {
          return SendBody(*response, std::string_view(response->body).substr(offset), sink);
        });
  }

  // Sends a prefix of `remaining`. Returns whether to keep the connection open.
  bool SendBody(const Response& response, std::string_view remaining, httplib::DataSink& sink) const {
    if (response.delivery == Delivery::kStallHalfway) {
      sink.write(remaining.data(), remaining.size() / 2);
      is_stopping.wait(false);
      return false;
    }
    if (response.delivery == Delivery::kByteByByte) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      return sink.write(remaining.data(), 1) && !is_stopping;
    }
    sink.write(remaining.data(), std::min(remaining.size(), response.truncate_after));
    return response.truncate_after == std::string::npos;
  }

  std::unique_ptr<httplib::Server> server;
  std::string url;
  std::thread thread;
  std::atomic<bool> is_stopping = false;
  std::mutex mutex;
  std::vector<Request> requests;
};

Server::Server(Handler handler, const std::string& certificate, const std::string& key)
    : impl_(std::make_unique<Impl>()) {
  const bool is_https = !certificate.empty();
  impl_->server = is_https ? std::make_unique<httplib::SSLServer>(certificate.c_str(), key.c_str())
                           : std::make_unique<httplib::Server>();
  impl_->server->set_keep_alive_max_count(1);
  impl_->server->set_pre_routing_handler(
      [this, handler = std::move(handler)](const auto& request, auto& response) {
        impl_->HandleRequest(handler, request, response);
        return httplib::Server::HandlerResponse::Handled;
      });
  const int port = impl_->server->bind_to_any_port("127.0.0.1");
  impl_->url = (is_https ? "https" : "http") + ("://127.0.0.1:" + std::to_string(port));
  impl_->thread = std::thread([this] { impl_->server->listen_after_bind(); });
  WaitUntil([this] { return impl_->server->is_running(); });
}

Server::~Server() {
  impl_->is_stopping = true;
  impl_->is_stopping.notify_all();
  impl_->server->stop();
  impl_->thread.join();
}

const std::string& Server::url() const { return impl_->url; }

std::vector<Server::Request> Server::GetRequests(const std::string& path_substring) const {
  const std::scoped_lock lock(impl_->mutex);
  std::vector<Request> requests = impl_->requests;
  std::erase_if(requests, [&](const Request& request) { return !request.path.contains(path_substring); });
  return requests;
}

std::string GetUnreachableUrl() {
  return Server([](const Server::Request&) { return Server::Response{}; }).url();
}

}  // namespace lockstep::test
