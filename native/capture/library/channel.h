// The line to Texelscope. The program stops at each event and answers requests until it is told to resume.
#pragma once
#include "json.h"
#include <cerrno>
#include <sstream>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

class Channel {
public:
  explicit Channel(const std::string &path) : socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un target{AF_UNIX, {}};
    path.copy(target.sun_path, sizeof target.sun_path - 1);
    connected = connect(socket, reinterpret_cast<sockaddr *>(&target), sizeof target) == 0;
  }

  // A forked child shares the socket with its parent, and must stay off it.
  bool isOpen() const { return connected && getpid() == owner; }

  // If Texelscope has gone, this returns at once and the program runs on.
  template <class Answer> void stop(const Json &event, Answer answer) {
    if (!isOpen()) return;
    send(event);
    for (std::string line; receive(line) && line != "resume\n";) {
      std::istringstream request(line);
      try {
        send(object({{"value", answer(request)}}));
      } catch (const std::exception &error) {
        send(object({{"error", error.what()}}));
      }
    }
  }

private:
  const int socket;
  const pid_t owner = getpid();
  bool connected;

  void send(const Json &message) {
    const std::string line = message.text + "\n";
    for (size_t done = 0; done < line.size();) {
      const ssize_t sent = ::send(socket, line.data() + done, line.size() - done, MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return;
      if (sent > 0) done += sent;
    }
  }

  // A request is never sent before the last was answered, so a read cannot run past the end of its line.
  bool receive(std::string &line) {
    line.clear();
    while (line.empty() || line.back() != '\n') {
      char part[4096];
      const ssize_t size = read(socket, part, sizeof part);
      if (size > 0) line.append(part, size);
      else if (size == 0 || errno != EINTR) return false;
    }
    return true;
  }
};
