#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <utility>

#include "recording/system/loop.h"

namespace scalerace::recording {

namespace asio = boost::asio;

struct Loop::Io : asio::io_context {};

inline asio::ip::tcp::endpoint loopback(uint16_t port) { return {asio::ip::address_v4::loopback(), port}; }

}  // namespace scalerace::recording
