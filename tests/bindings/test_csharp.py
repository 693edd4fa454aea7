"""The C# binding, under Mono."""

import binding_case
import harness

SOURCE = binding_case.BINDINGS / "csharp"
MCS = ["mcs", "-warnaserror", "-r:System.Numerics.dll"]


class CSharp(binding_case.Case):
    def run_program(self, source, *arguments, **options):
        self.call(*MCS, "-target:library", "-out:Acscope.Net.dll", *SOURCE.glob("src/*.cs"))
        self.call(*MCS, "-r:Acscope.Net.dll", "-out:program.exe", source)
        return self.call("mono", "program.exe", *arguments, LD_LIBRARY_PATH=harness.BUILD,
                         LC_ALL="C.UTF-8", **options)

    def test_same_bits(self):
        self.check_tour(self.run_program(binding_case.HERE / "Tour.cs",
                                         *binding_case.TOUR_ARGUMENTS))

    def test_example(self):
        self.check_example(self.run_program(SOURCE / "example/EngineTest.cs", succeeds=False))
