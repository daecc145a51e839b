libpproftui_a_SOURCES += \
	src/symbol/align.c src/symbol/align.h \
	src/symbol/clone.c src/symbol/clone.h \
	src/symbol/cpp_name.c src/symbol/cpp_name.h \
	src/symbol/demangle.c src/symbol/demangle.h \
	src/symbol/generic.c src/symbol/generic.h \
	src/symbol/jvm_source.c src/symbol/jvm_source.h \
	src/symbol/names.c src/symbol/names.h \
	src/symbol/origin.c src/symbol/origin.h \
	src/symbol/ownership.c src/symbol/ownership.h \
	src/symbol/package.c src/symbol/package.h \
	src/symbol/part.c src/symbol/part.h \
	src/symbol/source.c src/symbol/source.h \
	src/symbol/source_search.c src/symbol/source_search.h \
	src/symbol/spelled_place.c src/symbol/spelled_place.h \
	src/symbol/stable_name.c src/symbol/stable_name.h \
	src/symbol/words.h \
	src/symbol/native/binary.c src/symbol/native/binary.h \
	src/symbol/native/debug_info.c src/symbol/native/debug_info.h \
	src/symbol/native/debug_links.c src/symbol/native/debug_links.h \
	src/symbol/native/disassembler.c src/symbol/native/disassembler.h \
	src/symbol/native/elf_file.c src/symbol/native/elf_file.h \
	src/symbol/native/elfutils.c src/symbol/native/elfutils.h \
	src/symbol/native/rename.c src/symbol/native/rename.h \
	src/symbol/native/spans.c src/symbol/native/spans.h \
	src/symbol/native/symbolize.c src/symbol/native/symbolize.h
