#include "harness/profile/unwinder.h"

#include <algorithm>
#include <cstring>

namespace pixbench {
namespace {

constexpr std::size_t deepest_stack = 100;
// libdwfl wants the ids of a process and a thread, but only passes them to the callbacks.
constexpr pid_t any_thread = 1;

const Symbol kernel_symbol{.name = "[kernel]", .is_runtime = true};
const Location kernel_location{&kernel_symbol};
const Symbol unknown_symbol{.name = "[generated or unknown code]"};
const Location unknown_location{&unknown_symbol};

bool calls_timed_code(const std::string& function) {
  return function == "pixbench::CpuDevice::time_calls" ||
         function == "benchmark::internal::BenchmarkInstance::Run" || function == "start_thread" ||
         function.starts_with("__libc_start");
}

const RawSample& current_sample(void* pointer) { return **static_cast<const RawSample**>(pointer); }

constexpr Dwfl_Thread_Callbacks sample_callbacks{
    .next_thread = [](Dwfl*, void*, void**) { return pid_t{0}; },
    .get_thread =
        [](Dwfl*, pid_t, void* sample, void** thread_argument) {
          *thread_argument = sample;
          return true;
        },
    .memory_read =
        [](Dwfl*, Dwarf_Addr address, Dwarf_Word* word, void* pointer) {
          const RawSample& sample = current_sample(pointer);
          const std::uint64_t offset = address - sample.registers[stack_pointer_register];
          if (offset >= sample.stack.size() || sample.stack.size() - offset < sizeof *word)
            return false;
          std::memcpy(word, &sample.stack[offset], sizeof *word);
          return true;
        },
    .set_initial_registers =
        [](Dwfl_Thread* thread, void* pointer) {
          const Registers& registers = current_sample(pointer).registers;
          dwfl_thread_state_register_pc(thread, registers.back());
          return dwfl_thread_state_registers(thread, 0, register_count - 1, registers.data());
        }};

}  // namespace

Unwinder::Unwinder(std::vector<LoadedFile> files, Binaries& binaries)
    : files_(std::move(files)), binaries_(binaries), session_(begin_dwfl_session()) {
  for (const LoadedFile& file : files_)
    dwfl_report_module(session_.get(), file.path.c_str(), file.start, file.end);
  dwfl_report_end(session_.get(), nullptr, nullptr);
  dwfl_attach_state(session_.get(), nullptr, any_thread, &sample_callbacks, &sample_);
}

const Location& Unwinder::locate(std::uint64_t address) {
  const auto [entry, is_new] = located_.try_emplace(address, &unknown_location);
  if (!is_new) return *entry->second;
  for (const LoadedFile& file : files_) {
    if (address < file.start || address >= file.end) continue;
    Dwarf_Addr bias = file.start;
    dwfl_module_getelf(dwfl_addrmodule(session_.get(), address), &bias);
    entry->second = &binaries_.at(file.path).locate(address - bias);
  }
  return *entry->second;
}

int Unwinder::visit_frame(Dwfl_Frame* frame, void* unwinder) {
  auto& self = *static_cast<Unwinder*>(unwinder);
  Dwarf_Addr address = 0;
  if (!dwfl_frame_pc(frame, &address, nullptr)) return DWARF_CB_ABORT;
  // A return address is that of the instruction after the call.
  const bool is_caller = !self.stack_.empty();
  const Location& location = self.locate(address - (is_caller ? 1 : 0));
  if (is_caller && (&location == &unknown_location || calls_timed_code(location.symbol->name)))
    return DWARF_CB_ABORT;
  self.stack_.push_back(&location);
  return self.stack_.size() < deepest_stack ? DWARF_CB_OK : DWARF_CB_ABORT;
}

Stack Unwinder::unwind(const RawSample& sample) {
  sample_ = &sample;
  stack_.clear();
  dwfl_getthread_frames(session_.get(), any_thread, visit_frame, this);
  if (stack_.empty()) stack_.push_back(&locate(sample.registers.back()));
  // A new thread starts in the runtime, and its work is to stand beside that of the first thread.
  while (stack_.size() > 1 && stack_.back()->symbol->is_runtime &&
         std::any_of(stack_.begin(), stack_.end(),
                     [](const Location* each) { return !each->symbol->is_runtime; }))
    stack_.pop_back();
  Stack stack(stack_.rbegin(), stack_.rend());
  if (sample.in_kernel) stack.push_back(&kernel_location);
  return stack;
}

}  // namespace pixbench
