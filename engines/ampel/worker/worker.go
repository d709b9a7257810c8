// Command worker serves the AMPEL library to lockstep over the protocol of docs/reference/worker-protocol.md.
//
// lockstep builds it inside the AMPEL module under test and rewrites the import paths to that module's
// owner, so it must compile against every version from v1.1.0. It returns the engine's result unchanged.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/carabiner-dev/attestation"
	"github.com/carabiner-dev/collector"
	"github.com/carabiner-dev/collector/envelope"
	"github.com/carabiner-dev/policy"
	papi "github.com/carabiner-dev/policy/api/v1"
	intoto "github.com/in-toto/attestation/go/v1"
	"github.com/sirupsen/logrus"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	providers "github.com/carabiner-dev/ampel/pkg/context"
	"github.com/carabiner-dev/ampel/pkg/evaluator/cel"
	"github.com/carabiner-dev/ampel/pkg/verifier"
)

type caseInput struct {
	Policy       string
	Subject      string
	Attestations []string
	Collectors   []string
	Signers      []string
	Context      string
	CompileOnly  bool `json:"compile-only"`
}

type request struct {
	ID        int64
	Directory string `json:"folder"`
	Input     caseInput
}

type reply map[string]any

func main() {
	if len(os.Args) > 1 {
		log.Fatal("the AMPEL library takes no arguments")
	}
	logrus.SetLevel(logrus.ErrorLevel)
	if os.Getenv("GOGC") == "off" { // The profile sets this for binaries, which exit after one case.
		debug.SetGCPercent(400)
	}
	exitOnError(collector.LoadDefaultRepositoryTypes())

	// The library can print to stdout, so replies use a duplicate of it and stdout is redirected to stderr.
	descriptor, err := syscall.Dup(1)
	exitOnError(err)
	syscall.CloseOnExec(descriptor)
	exitOnError(syscall.Dup3(2, 1, 0))
	replies := json.NewEncoder(os.NewFile(uintptr(descriptor), "replies"))

	exitOnError(replies.Encode(reply{"protocol": 1, "version": "library", "capabilities": listCapabilities()}))
	for requests := json.NewDecoder(os.Stdin); ; {
		var next request
		err := requests.Decode(&next)
		if errors.Is(err, io.EOF) {
			return
		}
		exitOnError(err)
		exitOnError(os.Chdir(next.Directory))
		response := runCase(&next.Input)
		response["id"] = next.ID
		exitOnError(replies.Encode(response))
	}
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// setOption sets the Boolean field name of options to true, if this AMPEL version has that field, and
// reports whether it does.
func setOption(options *verifier.VerificationOptions, name string) bool {
	field := reflect.ValueOf(options).Elem().FieldByName(name)
	if field.IsValid() {
		field.SetBool(true)
	}
	return field.IsValid()
}

// listCapabilities uses reflection, because the plugin registry exists only from v1.3.2.
func listCapabilities() []string {
	names := []string{"compile-only"}
	if setOption(&verifier.VerificationOptions{}, "AllowSkip") {
		names = append(names, "allow-skip")
	}
	evaluator, err := cel.New()
	exitOnError(err)
	registry := reflect.ValueOf(evaluator).MethodByName("RegisteredPlugins")
	if !registry.IsValid() {
		return names
	}
	names = append(names, "runtime-check", "transformer:*", "runtime:"+string(cel.Class))
	for plugins := registry.Call(nil)[0].MapRange(); plugins.Next(); {
		identity := plugins.Value().MethodByName("Identity").Call(nil)[0]
		names = append(names, fmt.Sprint("plugin:", identity.Interface()))
	}
	slices.Sort(names)
	return names
}

func makeErrorReply(phase string, err error) reply {
	return reply{"error": err.Error(), "phase": phase}
}

func encodeMessage(message any) json.RawMessage {
	text, err := protojson.MarshalOptions{UseProtoNames: true}.Marshal(message.(proto.Message))
	exitOnError(err)
	return text
}

// fileCache maps a path to the value parsed from that file. An entry is valid while the content is unchanged.
type fileCache[T any] struct {
	entries   map[string]fileCacheEntry[T]
	sizeBytes int
}

type fileCacheEntry[T any] struct {
	content []byte
	value   T
}

const maxCacheBytes = 32 << 20

var (
	cacheDisabled    = os.Getenv("LOCKSTEP_KEEP_NOTHING") != ""
	policyCache      fileCache[proto.Message]
	evidenceCache    fileCache[[]attestation.Envelope]
	unshareablePaths = map[string]bool{} // Avoids parsing these files twice for every case.
	uncacheableKeys  = regexp.MustCompile(`\b(source|payload|identities|transformers|chain)["']?\s*:`)
)

// getOrParse returns the cached value for path, or else calls parse, whose second result is whether its value
// may be cached. It also reports whether the returned value is in the cache.
func (c *fileCache[T]) getOrParse(path string, parse func() (T, bool)) (T, bool) {
	content, err := os.ReadFile(path)
	if entry, found := c.entries[path]; found && err == nil && bytes.Equal(entry.content, content) {
		return entry.value, true
	}
	value, cacheable := parse()
	contentAfterParse, _ := os.ReadFile(path)
	if !cacheable || cacheDisabled || err != nil || !bytes.Equal(contentAfterParse, content) {
		return value, false
	}
	if c.sizeBytes += len(content); c.entries == nil || c.sizeBytes > maxCacheBytes {
		c.entries, c.sizeBytes = map[string]fileCacheEntry[T]{}, len(content)
	}
	c.entries[path] = fileCacheEntry[T]{content, value}
	return value, true
}

// compilePolicy returns the compiled policy at path, which the caller may modify. cached is false if the policy
// has references, whose targets can change independently, or has identities, transformers or a chain: the
// engine modifies evidence when it verifies or transforms it, so such a policy must not share evidence.
func compilePolicy(path string) (compiled proto.Message, cached bool, err error) {
	compiled, cached = policyCache.getOrParse(path, func() (proto.Message, bool) {
		set, single, group, signature, compileErr := policy.NewCompiler().CompileVerifyFile(path)
		if err = compileErr; err != nil {
			return nil, false
		}
		// The library leaves this check to its caller, and the command line performs it.
		if signature != nil && !signature.GetVerified() {
			err = fmt.Errorf("policy signature verification failed: %v", signature)
			return nil, false
		}
		message := policy.PolicyOrSetOrGroup(set, single, group).(proto.Message)
		source, _ := os.ReadFile(path)
		return message, !uncacheableKeys.Match(source) && !uncacheableKeys.Match(encodeMessage(message))
	})
	if cached {
		compiled = proto.Clone(compiled)
	}
	return compiled, cached, err
}

// loadSharedEvidence returns the envelopes in paths, or nil if any cannot be shared between cases. The engine
// writes the case's subject into a statement that has none.
func loadSharedEvidence(paths []string) []attestation.Envelope {
	var allEnvelopes []attestation.Envelope
	for _, path := range paths {
		if cacheDisabled || unshareablePaths[path] {
			return nil
		}
		envelopes, shared := evidenceCache.getOrParse(path, func() ([]attestation.Envelope, bool) {
			parsed, err := envelope.Parsers.ParseFiles([]string{path})
			return parsed, err == nil && !slices.ContainsFunc(parsed, func(entry attestation.Envelope) bool {
				return entry.GetStatement() == nil || len(entry.GetStatement().GetSubjects()) == 0
			})
		})
		if !shared {
			unshareablePaths[path] = true
			return nil
		}
		allEnvelopes = append(allEnvelopes, envelopes...)
	}
	return slices.Clip(allEnvelopes)
}

func runCase(input *caseInput) reply {
	engine, err := verifier.New(verifier.WithCollectorInits(input.Collectors))
	if err != nil {
		return makeErrorReply("collect", err)
	}
	compiled, cached, err := compilePolicy(input.Policy)
	if err != nil {
		return makeErrorReply("compile", err)
	}
	if input.CompileOnly {
		return reply{"value": reply{"compiled": encodeMessage(compiled)}}
	}

	options := verifier.NewVerificationOptions()
	if cached && len(input.Signers) == 0 {
		options.Attestations = loadSharedEvidence(input.Attestations)
	}
	if options.Attestations == nil {
		options.AttestationFiles = input.Attestations
	}
	options.IdentityStrings = input.Signers
	// The command line always sets AdmitUnverified; the profile passes the flags for the other two.
	setOption(&options, "AdmitUnverified")
	setOption(&options, "AllowSkip")
	setOption(&options, "SkipUnsupportedRuntime")
	if input.Context != "" {
		provider, err := providers.NewProviderFromYAML(strings.NewReader(input.Context))
		exitOnError(err)
		options.ContextProviders = []providers.Provider{provider}
	}
	algorithm, digest, _ := strings.Cut(input.Subject, ":")
	subject := &intoto.ResourceDescriptor{Digest: map[string]string{algorithm: digest}}

	results, err := engine.Verify(context.Background(), &options, compiled, subject)
	if err != nil {
		return makeErrorReply("verify", err)
	}
	if _, isSet := results.(*papi.ResultSet); isSet {
		return reply{"value": encodeMessage(results)}
	}
	// The command line wraps a single policy or group in the same way.
	return reply{"value": reply{"results": []json.RawMessage{encodeMessage(results)}}}
}
