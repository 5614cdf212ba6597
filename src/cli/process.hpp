#pragma once

namespace windrow::cli {

/// Makes the signals that end a process remove unfinished output first, and keeps files off the
/// descriptors of closed standard streams. Call it before anything else.
void prepare_process();

/// Ends the process without destructors, since CUDA's take longer than many a scan. Nothing is
/// lost: output goes through OutputFile, and messages are not buffered.
[[noreturn]] void leave_process(int status);

}  // namespace windrow::cli
