#include "LanguageClient.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

namespace testing {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

LanguageClient::LanguageClient(const std::string &server, const std::string &file)
    : uri("file://" + file) {
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  if (pipe2(input.data(), O_CLOEXEC) != 0 || pipe2(output.data(), O_CLOEXEC) != 0)
    throw std::runtime_error("no pipe");
  process = fork();
  if (process == 0) {
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    execlp(server.c_str(), server.c_str(), "--log=error", "--background-index=false", nullptr);
    _exit(1);
  }
  close(input[0]);
  close(output[1]);
  toServer = fdopen(input[1], "w");
  fromServer = fdopen(output[0], "r");
  Object features{{"codeAction", Object{{"codeActionLiteralSupport", Object{}}}},
                  {"publishDiagnostics", Object{{"relatedInformation", true}}}};
  request("initialize", Object{{"capabilities", Object{{"textDocument", std::move(features)}}}});
}

LanguageClient::~LanguageClient() {
  kill(process, SIGKILL);
  waitpid(process, nullptr, 0);
  fclose(toServer);
  fclose(fromServer);
}

void LanguageClient::send(Object message) {
  message["jsonrpc"] = "2.0";
  std::string text = llvm::formatv("{0}", Value(std::move(message)));
  fprintf(toServer, "Content-Length: %zu\r\n\r\n%s", text.size(), text.c_str());
  fflush(toServer);
}

Object LanguageClient::receive() {
  size_t length = 0;
  std::array<char, 128> header{};
  while (fgets(header.data(), header.size(), fromServer) && header[0] != '\r')
    llvm::to_integer(llvm::StringRef(header.data()).split(':').second.trim(), length);
  std::string text(length, ' ');
  if (length == 0 || fread(text.data(), 1, length, fromServer) != length)
    throw std::runtime_error("the language server has stopped");
  return std::move(*llvm::cantFail(llvm::json::parse(text)).getAsObject());
}

Value LanguageClient::request(llvm::StringRef method, Object parameters) {
  parameters["textDocument"] = Object{{"uri", uri}};
  send(Object{{"id", ++requests}, {"method", method}, {"params", std::move(parameters)}});
  for (;;)
    if (Object message = receive(); message.getInteger("id") == requests && !message.get("method"))
      return std::move(message["result"]);
}

Array LanguageClient::setText(const std::string &text) {
  current = text;
  Object document{{"uri", uri}, {"version", ++version}, {"languageId", "cpp"}, {"text", text}};
  send(Object{{"method", version == 1 ? "textDocument/didOpen" : "textDocument/didChange"},
              {"params", Object{{"textDocument", std::move(document)},
                                {"wantDiagnostics", true},
                                {"contentChanges", Array{Object{{"text", text}}}}}}});
  for (;;) {
    Object message = receive();
    Object *published = message.getObject("params");
    if (published && published->getArray("diagnostics") &&
        published->getInteger("version") == version)
      return std::move(*published->getArray("diagnostics"));
  }
}

std::string LanguageClient::textAfter(const Object &action) const {
  auto offsetOf = [&](const Object &edit, const char *end) {
    const Object &position = *edit.getObject("range")->getObject(end);
    size_t offset = 0;
    for (auto line = position.getInteger("line").value_or(0); line > 0; --line)
      offset = current.find('\n', offset) + 1;
    return offset + position.getInteger("character").value_or(0);
  };
  std::map<size_t, const Object *, std::greater<>> lastFirst;
  for (const Value &edit :
       *action.getObject("edit")->getObject("changes")->begin()->second.getAsArray())
    lastFirst[offsetOf(*edit.getAsObject(), "start")] = edit.getAsObject();
  std::string text = current;
  for (auto [start, edit] : lastFirst)
    text.replace(start, offsetOf(*edit, "end") - start, edit->getString("newText").value_or(""));
  return text;
}

} // namespace testing
