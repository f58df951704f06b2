import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import net.sf.saxon.s9api.*;

/** For each NAME, runs NAME.xq on NAME.xml in Saxon, and writes the result or the error to NAME.out. */
class Saxon {
    public static void main(String[] names) throws Exception {
        Processor saxon = new Processor(false);
        for (String name : names) {
            try {
                XQueryEvaluator query = saxon.newXQueryCompiler().compile(new File(name + ".xq")).load();
                query.setContextItem(saxon.newDocumentBuilder().build(new File(name + ".xml")));
                query.setExternalVariable(new QName("given"), new XdmAtomicValue("by <the> caller"));
                query.run(saxon.newSerializer(new File(name + ".out")));
            } catch (SaxonApiException | RuntimeException error) {
                Files.writeString(Path.of(name + ".out"), "<error><![CDATA[" + error + "]]></error>");
            }
        }
    }
}
