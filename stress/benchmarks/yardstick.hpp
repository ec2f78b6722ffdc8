// What the workloads of Yardstick.java share: its classes, its random numbers, and how a round is measured.
//
// A port keeps the Java program's object shapes and does its work through the public interface, so equal checksums show
// equal work. It polls wherever compiled Java code would: in each loop and each recursion that does not allocate.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "jmem/jmem.hpp"

namespace jmemcheck::yardstick {

// xorshift64.
class Rng {
 public:
  std::int32_t below(std::int32_t bound) {
    state_ ^= state_ << 13;
    state_ ^= state_ >> 7;
    state_ ^= state_ << 17;
    return static_cast<std::int32_t>(((state_ >> 32) * bound) >> 32);
  }

 private:
  std::uint64_t state_ = 0x9E3779B97F4A7C15;
};

// A runtime with the default configuration, 256 MiB of heap and 64 MiB of direct memory.
struct Vm {
  Vm();

  const std::unique_ptr<jmem::Runtime> runtime;

  // class Node { Node left; Node right; int value; }
  const jmem::Class& node;
  const jmem::Field left = node.field(0);
  const jmem::Field right = node.field(1);
  const jmem::Field value = node.field(2);

  // class Entry { byte[] payload; long key; }
  const jmem::Class& entry;
  const jmem::Field payload = entry.field(0);
  const jmem::Field key = entry.field(1);

  const jmem::Class& nodes;
  const jmem::Class& entries;
  const jmem::Class& bytes;
  const jmem::Class& byte_arrays;
};

struct Round {
  std::int64_t checksum;
  // Set by a workload that times only a part of its round.
  std::chrono::nanoseconds measured{};
};

using Workload = Round (*)(const Vm& vm, jmem::Thread& thread);

// Adds the benchmark yardstick/NAME. A round whose checksum is not `java_checksum` is an error.
bool add_workload(const char* name, Workload workload, std::int64_t java_checksum) noexcept;

}  // namespace jmemcheck::yardstick
