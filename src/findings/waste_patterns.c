#include "findings/waste_patterns.h"

/* What passes bytes on to a writer that the caller made, or takes them from a reader. */
#define GO_STREAMS                                                                                           \
    "compress/* github.com/klauspost/compress/* bufio.* io.* io/ioutil.* fmt.* bytes.* strings.* "           \
    "encoding/* text/template.* html/template.* archive/tar.* "
/* What writes a few bytes at a time. */
#define GO_PRINTERS                                                                                          \
    "fmt.Fprint* fmt.Print* io.WriteString os.(*File).WriteString encoding/binary.Write text/template.* "    \
    "html/template.* "
#define GO_REQUESTS "net/http.(*Client).* net/http.(*Transport).RoundTrip net/http.NewRequest*"
#define GO_BUFFERS "bufio.* io.Copy* io.copyBuffer compress/*"
#define JAVA_COLLECTIONS                                                                                     \
    "java.util.ArrayList.* java.util.HashMap.* java.util.HashSet.* java.lang.StringBuilder.* "               \
    "java.lang.AbstractStringBuilder.*"

/* The limit for what every program does somewhat. */
#define EVERYDAY 8

#define COMPILES "compiles regular expressions"
#define LOOKS_UP "looks up its callers with runtime.Caller"
#define UNBUFFERED "writes without a buffer"

const struct waste_pattern waste_patterns[] = {
    /* Go. Its heap profiles leave out the runtime's frames, and so say nothing of append, maps or +. */
    {COMPILES, "Compile each once, into a package variable or a cache.", .least = {2, 2, 10},
     .sign = {"regexp.Compile* regexp.MustCompile* regexp.compile", .through = "regexp.Match*"}},
    {"parses templates", "Parse them once at start-up, and only Execute here.", .least = {2, 2, 10},
     /* html/template escapes a template when it is first executed. */
     .sign = {"text/template.(*Template).Parse* text/template.Parse* text/template.New "
              "text/template.(*Template).Clone "
              "html/template.(*Template).Parse* html/template.Parse* html/template.New "
              "html/template.(*Template).Clone "
              "html/template.escapeTemplate",
              .through = "html/template.*"}},
    /* A pool loses writers at each collection, and a heap profile has no Reset to tell that by. */
    {"makes new gzip or flate writers",
     "The first Write allocates one: keep them in a sync.Pool, and Reset them.", .least = {2, 2, 30},
     .sign = {"compress/flate.NewWriter* github.com/klauspost/compress/flate.NewWriter*",
              .through = GO_STREAMS},
     .reuse = {"*compress/flate.(*Writer).Reset", .through = "*"}},
    {"makes new gzip or flate readers", "Keep readers in a sync.Pool, and Reset them.", .least = {2, 2, 15},
     .sign = {"compress/flate.NewReader* github.com/klauspost/compress/flate.NewReader*",
              .through = "compress/* github.com/klauspost/compress/*"}},
    {"makes new zstd encoders or decoders", "Make one, and share it through EncodeAll or DecodeAll.",
     .least = {2, 2, 15},
     .sign = {"*/compress/zstd.NewWriter */compress/zstd.NewReader */compress/zstd.(*Encoder).initialize",
              .through = "*/compress/zstd.* sync.(*Once).*"}},
    {"builds strings with +", "In a loop, + copies all that came before: use a strings.Builder.",
     .least = {3, 3}, .sign = {.frames = "runtime.concatstring*"}},
    {"grows a slice with append", "Give make the capacity that it will need, or reuse the slice.",
     .least = {EVERYDAY, EVERYDAY}, .sign = {.frames = "runtime.growslice*"}},
    {"grows a buffer step by step", "Call Grow with the size that it will need, or reuse the buffer.",
     .least = {EVERYDAY, EVERYDAY},
     .sign = {"runtime.growslice* bytes.growSlice bytes.makeSlice",
              .through = "strings.(*Builder).Write* bytes.(*Buffer).Write* bytes.(*Buffer).grow",
              .indirect = true}},
    {"grows a map step by step", "Give make the size that it will need, or clear and reuse the map.",
     .least = {EVERYDAY, EVERYDAY},
     .sign = {"runtime.hashGrow runtime.growWork* runtime.evacuate* internal/runtime/maps.(*table).rehash "
              "internal/runtime/maps.(*table).grow internal/runtime/maps.(*table).split "
              "internal/runtime/maps.(*Map).growToTable",
              .through = "runtime.mapassign* internal/runtime/maps.*"}},
    {"encodes or decodes JSON by reflection",
     "Convert less, keep results that repeat, or generate the code for these types.", .least = {15, 15},
     .sign = {"encoding/json.Marshal* encoding/json.Unmarshal encoding/json.(*encodeState).marshal "
              "encoding/json.(*decodeState).unmarshal",
              .through = "encoding/json.*"}},
    /* A profile does not show whether the formats are plain ones. */
    {"formats values with fmt", "For plain numbers and strings, strconv and append do with less.",
     .least = {9, 9},
     .sign = {"fmt.Sprint* fmt.Append* fmt.(*pp).doPrint* fmt.newPrinter fmt.(*pp).free",
              .through = "fmt.Fprint*"}},
    {UNBUFFERED, "Each small write is a system call: put a bufio.Writer in between.", .least = {2},
     .sign = {"os.(*File).Write net.(*conn).Write crypto/tls.(*Conn).Write", .through = GO_PRINTERS,
              .unless = GO_BUFFERS, .indirect = true}},
    {UNBUFFERED, "Each write is a system call: if they are small, put a bufio.Writer in between.",
     .least = {8},
     .sign = {"os.(*File).Write", .through = GO_PRINTERS "encoding/json.(*Encoder).Encode log.* log/slog.*",
              .unless = GO_BUFFERS}},
    {"opens new connections", "Dials and TLS handshakes add up: keep connections open, and reuse them.",
     .least = {2, 0, 15},
     .sign = {"net.Dial* net.(*Dialer).Dial* crypto/tls.Dial* crypto/tls.(*Dialer).Dial* "
              "crypto/tls.(*Conn).clientHandshake*",
              .through = "crypto/tls.*"}},
    {"dials new HTTP connections",
     "Spare the dials and TLS handshakes: share one Transport with enough idle connections, and read "
     "each body to its end.",
     .least = {2, 0, 15},
     .sign = {.frames = "net/http.(*Transport).dialConn net/http.(*persistConn).addTLS*"},
     .requests = {{"net/http.(*Transport).queueForDial net/http.(*Transport).CloseIdleConnections "
                   "net/http.(*Transport).onceSetNextProtoDefaults net/http.(*Transport).Clone",
                   .through = "*"},
                  {GO_REQUESTS, .through = "net/http.*", .within = "net/http.(*conn).serve"},
                  {GO_REQUESTS, .through = "net/http.*"}}},
    {LOOKS_UP, "Log without file and line on hot paths, or check the level first.", .least = {2, 2},
     .sign = {"runtime.Caller runtime.Callers runtime.(*Frames).Next",
              .through =
                  "log.* go.uber.org/zap* github.com/sirupsen/logrus.* github.com/rs/zerolog* k8s.io/klog* "
                  "github.com/golang/glog* github.com/go-kit/*"}},
    /* slog calls runtime.Callers whatever its options are. */
    {LOOKS_UP, "Leave AddSource off on hot paths.", .least = {2, 2},
     .sign = {"log/slog.Record.source log/slog.Record.Source log/slog.(*Source).*", .through = "log/slog.*"}},
    {"captures stack traces", "Keep them for errors that are rare.", .least = {2, 2},
     .sign = {"runtime.Stack runtime/debug.Stack github.com/pkg/errors.callers",
              .through = "github.com/pkg/errors.*"}},
    {"outgrows its goroutine's stack",
     "A new goroutine's stack is copied as it grows: reuse goroutines, or recurse less with smaller frames.",
     .least = {2, 2}, .sign = {"runtime.copystack", .through = "*"}},
    /* The time in C may be honest work. The crossing is not. */
    {"crosses into C for small calls", "Do more in each cgo call, or do the work in Go.", .least = {1.5},
     .sign = {"runtime.entersyscall runtime.reentersyscall runtime.exitsyscall* runtime.cgoCheck*",
              .through = "runtime.cgocall"}},

    /* Java */
    {COMPILES,
     "Keep each Pattern in a static field; String.matches, replaceAll and split compile theirs anew.",
     .least = {2, 2, 10},
     .sign = {"java.util.regex.Pattern.compile java.util.regex.Pattern.<init>",
              .through = "java.lang.String.* java.util.regex.Pattern.matches"}},
    /* A new mapper also has to inspect each class again. */
    {"makes new ObjectMappers",
     "Share one: it is safe for threads, and remembers the classes that it has seen.", .least = {3, 3, 10},
     .sign = {"*.jackson.databind.ObjectMapper.<init> *.SerializerProvider._createAndCacheUntypedSerializer "
              "*.DeserializerCache._createAndCacheValueDeserializer",
              .through = "com.fasterxml.jackson.*"}},
    {"makes exceptions with stack traces",
     "Test for the usual case in place of throwing, or make the exception without a trace.",
     .least = {3, 3, 15},
     .sign = {"java.lang.Throwable.fillInStackTrace java.lang.Throwable.<init>", .through = "java.*"}},
    {"makes new date or number formats", "Make each once; a DateTimeFormatter can be shared between threads.",
     .least = {2, 2, 10},
     .sign = {.frames = "java.text.SimpleDateFormat.<init> java.text.DecimalFormat.<init> "
                        "java.time.format.DateTimeFormatter.ofPattern"}},
    {"grows a collection step by step", "Give its constructor the size that it will need.",
     .least = {EVERYDAY, EVERYDAY},
     .sign = {"java.util.ArrayList.grow java.util.HashMap.resize", .through = JAVA_COLLECTIONS}},

    /* Python */
    {COMPILES, "The cache of re holds only 512: keep the compiled ones yourself, or use fewer.",
     .least = {3, 3}, .sign = {"py:_compiler.compile py:sre_compile.compile", .through = "py:re.*"}},
    {"makes deep copies", "Copy only the parts that will change.", .least = {5, 5},
     .sign = {.frames = "py:copy.deepcopy"}},
    {"inspects the whole stack", "inspect.stack reads the source of every frame; sys._getframe does not.",
     .least = {2, 2}, .sign = {.frames = "py:inspect.stack"}},
    {"loads TLS certificates", "Make one SSLContext or one session, and share it.", .least = {5, 5},
     .sign = {"py:ssl.create_default_context py:ssl.load_default_certs", .through = "*"}},

    /* Node */
    {"blocks the event loop with synchronous calls",
     "If anything else is waiting, use the asynchronous form, or keep the result.", .least = {5, 5},
     .sign = {.frames = "node:fs.readFileSync node:fs.writeFileSync node:fs.appendFileSync node:fs.statSync "
                        "node:fs.existsSync "
                        "node:fs.readdirSync node:zlib.syncBufferWrapper node:zlib.zlibBufferSync "
                        "node:internal/crypto/pbkdf2.pbkdf2Sync node:internal/crypto/scrypt.scryptSync "
                        "node:internal/crypto/keygen.generateKeyPairSync node:child_process.execSync "
                        "node:child_process.execFileSync node:child_process.spawnSync"}},

    /* C, C++ and Rust */
    {COMPILES, "Compile each once, and keep it.", .least = {2, 2},
     .sign =
         {"regcomp __regcomp __GI___regcomp pcre_compile* pcre2_compile* std::__detail::_Compiler* "
          "re2::RE2::Init* "
          "regex::regex::string::Regex::new regex::re_unicode::Regex::new <regex::regex::string::Regex>::new",
          .through = "std::__cxx11::basic_regex* std::basic_regex* re2::RE2::RE2*"}},
    {"makes new zlib streams", "Keep the stream, and call deflateReset.", .least = {3, 3},
     .sign = {.frames = "deflateInit_ deflateInit2_ deflateEnd"}},
    {"grows a vector step by step", "Reserve the capacity that it will need, or reuse the vector.",
     .least = {EVERYDAY, EVERYDAY},
     .sign = {"*::_M_realloc_insert* *::_M_realloc_append* *::__push_back_slow_path* "
              "*::__emplace_back_slow_path* "
              "*::grow_one *::reserve_for_push",
              .through = "std::vector* std::__1::vector* *alloc::vec::Vec*"}},
    {"grows a hash table step by step", "Reserve the size that it will need, or reuse the table.",
     .least = {EVERYDAY, EVERYDAY},
     .sign = {"*::_M_rehash* *::reserve_rehash*",
              .through = "*::operator[]* *insert* *emplace* *::entry* *::rustc_entry* *RawTable*"}},
    {"throws exceptions", "Unwinding is slow: return the usual failures as values.", .least = {3, 3},
     .sign = {.frames = "__cxa_throw __cxa_rethrow"}},
};

const size_t waste_pattern_count = COUNT_OF(waste_patterns);
