#include "agent/system/http_client.hpp"

#include <curl/curl.h>

#include <memory>

namespace rouse {

HttpTransfer::HttpTransfer(const HttpCall& call)
    : handle_(curl_easy_init()), reply_limit_bytes_(call.reply_limit_bytes) {
  static_assert(sizeof error_ >= CURL_ERROR_SIZE);
  if (handle_ == nullptr) throw std::runtime_error("libcurl could not start");
  curl_slist* headers = curl_slist_append(nullptr, "Expect:");
  for (const std::string& header : call.headers) headers = curl_slist_append(headers, header.c_str());
  headers_ = headers;
  curl_easy_setopt(handle_, CURLOPT_URL, call.url.c_str());
  curl_easy_setopt(handle_, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle_, CURLOPT_PROXY, "");
  curl_easy_setopt(handle_, CURLOPT_USERAGENT, "rouse/" ROUSE_VERSION);
  curl_easy_setopt(handle_, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(handle_, CURLOPT_TIMEOUT_MS, static_cast<long>(call.deadline.count()));
  curl_easy_setopt(handle_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle_, CURLOPT_ERRORBUFFER, error_);
  curl_easy_setopt(handle_, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(handle_, CURLOPT_WRITEDATA, this);
  if (call.method != "GET") {
    curl_easy_setopt(handle_, CURLOPT_CUSTOMREQUEST, call.method.c_str());
    curl_easy_setopt(handle_, CURLOPT_POSTFIELDSIZE, static_cast<long>(call.body.size()));
    curl_easy_setopt(handle_, CURLOPT_COPYPOSTFIELDS, call.body.c_str());
  }
  if (!call.ca_file.empty()) {
    curl_easy_setopt(handle_, CURLOPT_CAINFO, call.ca_file.c_str());
    curl_easy_setopt(handle_, CURLOPT_CAPATH, nullptr);
  }
  if (!call.unix_socket.empty()) curl_easy_setopt(handle_, CURLOPT_UNIX_SOCKET_PATH, call.unix_socket.c_str());
}

HttpTransfer::~HttpTransfer() {
  curl_easy_cleanup(handle_);
  curl_slist_free_all(static_cast<curl_slist*>(headers_));
}

std::size_t HttpTransfer::receive(char* bytes, std::size_t size, std::size_t count, void* transfer) {
  auto& self = *static_cast<HttpTransfer*>(transfer);
  if (self.body_.size() + size * count > self.reply_limit_bytes_) return 0;
  self.body_.append(bytes, size * count);
  return size * count;
}

HttpReply HttpTransfer::finish(int result) {
  if (result == CURLE_WRITE_ERROR) {
    throw std::runtime_error("the reply is longer than the limit of " + std::to_string(reply_limit_bytes_) + " bytes");
  }
  if (result != CURLE_OK) {
    throw std::runtime_error(error_[0] != '\0' ? error_ : curl_easy_strerror(static_cast<CURLcode>(result)));
  }
  long status = 0;
  curl_easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
  return {static_cast<int>(status), std::move(body_)};
}

HttpReply http_call(const HttpCall& call) {
  HttpTransfer transfer{call};
  return transfer.finish(curl_easy_perform(transfer.handle()));
}

std::string url_encoded(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> encoded{
      curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free};
  return encoded.get();
}

}  // namespace rouse
