// Serves Groovy 2.4 and later over lockstep's worker protocol: compiles a file, then runs it as `groovy FILE` does.

import groovy.json.JsonOutput
import groovy.json.JsonSlurperClassic
import groovy.transform.CompileStatic
import junit.framework.TestFailure
import junit.framework.TestResult
import org.codehaus.groovy.GroovyBugError
import org.codehaus.groovy.control.CompilationFailedException
import org.junit.runner.Result
import org.junit.runner.notification.Failure

@CompileStatic
class LockstepWorker implements MetaClassRegistryChangeEventListener {

    private final Set<Class> changedClasses = Collections.synchronizedSet(new HashSet<Class>())

    static void main(String[] args) {
        PrintStream replies = System.out
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, 'UTF-8'))
        System.setOut(System.err)
        System.setIn(new ByteArrayInputStream(new byte[0]))
        LockstepWorker worker = new LockstepWorker()
        GroovySystem.metaClassRegistry.addMetaClassRegistryChangeEventListener(worker)

        replies.println(JsonOutput.toJson([protocol: 1, version: GroovySystem.version]))
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            Map request = (Map) new JsonSlurperClassic().parseText(line)
            Map reply = worker.handleRequest(new File((String) ((Map) request.input).source), (String) request.folder)
            reply.put('id', request.id)
            replies.println(JsonOutput.toJson(reply))
        }
        // A source file may have started non-daemon threads.
        System.exit(0)
    }

    @Override
    void updateConstantMetaClass(MetaClassRegistryChangeEvent event) {
        changedClasses.add(event.classToUpdate)
    }

    // Runs `file` in its own class loader, then reverts its changes to metaclasses and system properties.
    private Map handleRequest(File file, String directory) {
        Properties properties = (Properties) System.getProperties().clone()
        PrintStream stderr = System.err
        try {
            GroovyShell shell = new GroovyShell(GroovyShell.classLoader)
            shell.classLoader.addClasspath(directory)
            Thread.currentThread().contextClassLoader = shell.classLoader
            return compileAndRun(shell, new GroovyCodeSource(file))
        } catch (Throwable error) {
            return [crash: error.toString()]
        } finally {
            for (Class changed : new ArrayList<Class>(changedClasses)) {
                GroovySystem.metaClassRegistry.removeMetaClass(changed)
            }
            changedClasses.clear()
            System.setProperties(properties)
            System.setOut(stderr)
            System.setErr(stderr)
        }
    }

    private static Map compileAndRun(GroovyShell shell, GroovyCodeSource source) {
        try {
            // The loader caches the class, so the shell does not compile it again.
            shell.classLoader.parseClass(source, true)
        } catch (CompilationFailedException error) {
            return [error: error.message, phase: 'compile']
        }
        List<Throwable> failures = runAndCollectFailures(shell, source)
        for (Throwable failure : failures) {
            // These are failures of the JVM or the compiler, not of the source file, so they are reported as a crash.
            if (failure instanceof OutOfMemoryError || failure instanceof VerifyError ||
                    failure instanceof ClassFormatError || failure instanceof GroovyBugError) {
                throw failure
            }
        }
        return [verdict: failures.empty ? 'PASS' : 'FAIL', reason: failures.join('\n')]
    }

    // A failing test class does not throw: its failures are in the return value of shell.run().
    private static List<Throwable> runAndCollectFailures(GroovyShell shell, GroovyCodeSource source) {
        List<Throwable> failures = []
        try {
            Object result = shell.run(source, new String[0])
            if (result instanceof TestResult) {
                for (TestFailure failure : Collections.list(result.errors())) failures.add(failure.thrownException())
                for (TestFailure failure : Collections.list(result.failures())) failures.add(failure.thrownException())
            } else if (result instanceof Result) {
                for (Failure failure : ((Result) result).failures) failures.add(failure.exception)
            }
        } catch (Throwable failure) {
            failures.add(failure)
        }
        return failures
    }

}
