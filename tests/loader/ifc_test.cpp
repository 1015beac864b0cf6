#include <algorithm>
#include <stdexcept>

#include "gltf_files.hpp"
#include "loader/child_process.hpp"
#include "loader/ifc/step.hpp"
#include "loader/measure.hpp"
#include "loader/read_file.hpp"
#include "support/scoped_variable.hpp"

namespace sightline::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

/// An IFC4 file in millimetres.
std::string ifc_text(const std::string& entities) {
    return R"(ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('IFC4'));
ENDSEC;
DATA;
#1=IFCPROJECT('0000000000000000000001',$,'Project',$,$,$,$,(#2),#3);
#2=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#5,$);
#3=IFCUNITASSIGNMENT((#4));
#4=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);
#5=IFCAXIS2PLACEMENT3D(#6,$,$);
#6=IFCCARTESIANPOINT((0.,0.,0.));
#7=IFCDIRECTION((0.,0.,1.));
)" + entities +
           "ENDSEC;\nEND-ISO-10303-21;\n";
}

/// A box of 4 by 0.2 by 3 m, standing on its centre, as entities `tens`0 to `tens`9. The element is
/// the first. Its placement is at `placed`, and within that its solid is at `modelled`.
std::string box(const std::string& tens, const std::string& type, const std::string& name,
                const std::string& placed = "0.,0.,0.", const std::string& modelled = "0.,0.,0.") {
    std::string text = "#@0=" + type + "('0000000000000000000$@0',$," + name + R"(,$,$,#@1,#@4,$,$);
#@1=IFCLOCALPLACEMENT($,#@2);
#@2=IFCAXIS2PLACEMENT3D(#@3,$,$);
#@3=IFCCARTESIANPOINT(()" +
                       placed + R"());
#@4=IFCPRODUCTDEFINITIONSHAPE($,$,(#@5));
#@5=IFCSHAPEREPRESENTATION(#2,'Body','SweptSolid',(#@6));
#@6=IFCEXTRUDEDAREASOLID(#@7,#@8,#7,3000.);
#@7=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,4000.,200.);
#@8=IFCAXIS2PLACEMENT3D(#@9,$,$);
#@9=IFCCARTESIANPOINT(()" +
                       modelled + "));\n";
    std::ranges::replace(text, '@', tens.at(0));
    return text;
}

std::vector<std::string> names_of(const Model& model) {
    std::vector<std::string> names(model.instances.size());
    std::ranges::transform(model.instances, names.begin(), [&](const ModelInstance& instance) {
        return model.names[instance.name];
    });
    return names;
}

TEST(IfcText, StringsAreDecodedToUtf8) {
    EXPECT_EQ(ifc::decode_string(R"('it''s a \\ (x)' /* no */)"), R"(it's a \ (x))");
    EXPECT_EQ(ifc::decode_string(R"('T\X\FCr T\S\|r T\X2\00FC\X0\r')"), "Tür Tür Tür");
    EXPECT_EQ(ifc::decode_string(R"('\X2\58C1D83DDE00\X0\\X4\0001F600\X0\')"), "壁😀😀");
    EXPECT_EQ(ifc::decode_string("'T\xFCr'"), "Tür");
    EXPECT_EQ(ifc::decode_string("'Tü\r\nr'"), "Tür");
    EXPECT_EQ(ifc::decode_string("$"), "");
}

TEST(IfcText, StringsAndCommentsHideTheirPunctuation) {
    std::vector<std::string> seen;
    const bool is_whole = ifc::each_entity(
        "/* #1=A(); it's */ #2 = IfcWall ( ';)''', /* , */ (#3,#4),$);'END-ISO-10303-21';",
        [&](const ifc::Entity& entity) {
            seen.push_back(std::to_string(entity.id).append(entity.type));
            for (const std::string_view item : ifc::split_list(entity.attributes))
                seen.emplace_back(item);
        });
    EXPECT_THAT(seen, ElementsAre("2IFCWALL", "';)'''", "(#3,#4)", "$"));
    EXPECT_FALSE(is_whole);
}

/// With a script in IfcConvert's place, which counts its runs and gives a prepared GLB.
class IfcWithAStandIn : public Gltf {
protected:
    IfcWithAStandIn() {
        arrays["nodes"] = R"({"mesh":0,"name":"id-20"},{"mesh":0,"name":"id-10"})";
        arrays["scenes"] = R"({"nodes":[0,1]})";
        write("prepared.glb", glb());
        set_script(R"(cp "$here/prepared.glb" "$2")");
    }

    void set_script(const std::string& commands) {
        fs::permissions(write("IfcConvert",
                              "#!/bin/sh\nPATH=/usr/bin:/bin here=${0%/*}\n"
                              "printf . >>\"$here/runs\"\n" +
                                  commands + "\n"),
                        fs::perms::owner_all);
    }

    std::size_t runs() { return read_file(folder / "runs").size(); }

    std::vector<fs::path> cache_entries() {
        return {fs::directory_iterator(folder / "sightline/ifc"), {}};
    }

    const std::string walls = box("1", "IFCWALL", R"('T\X\FCr')") + box("2", "IFCWALL", "$");
    const fs::path house = write("house.IFC", ifc_text(walls));
    const ScopedVariable path{"PATH", folder.string()};
    const ScopedVariable cache{"XDG_CACHE_HOME", folder.string()};
};

TEST_F(IfcWithAStandIn, InstancesHaveTheElementsNamesAndOrder) {
    const Model model = load_model(house);
    EXPECT_THAT(names_of(model), ElementsAre("Tür", "IFCWALL #20"));
    EXPECT_EQ(model.geometries.size(), 1U);
    EXPECT_THAT(model.notes, IsEmpty());
}

TEST_F(IfcWithAStandIn, TheCacheGoesByContent) {
    load_model(house);
    load_model(write("copy.ifc", read_file(house)));
    EXPECT_EQ(runs(), 1U);
    const auto time = fs::last_write_time(house);
    fs::last_write_time(write("house.IFC", replaced(read_file(house), "4000.", "5000.")), time);
    load_model(house);
    EXPECT_EQ(runs(), 2U);
}

TEST_F(IfcWithAStandIn, AnotherConverterConvertsAgainAndAMissingOneLeavesTheEntry) {
    load_model(house);
    set_script(R"(cp "$here/prepared.glb" "$2" # A later version.)");
    load_model(house);
    load_model(house);
    EXPECT_EQ(runs(), 2U);
    fs::remove(folder / "IfcConvert");
    EXPECT_EQ(load_model(house).instances.size(), 2U);
}

TEST_F(IfcWithAStandIn, AFileThatIsSavedDuringTheConversionIsNotCached) {
    set_script(R"(echo >>"$1"; cp "$here/prepared.glb" "$2")");
    expect_bad_model(house, "changed while");
    EXPECT_THAT(cache_entries(), IsEmpty());
}

TEST_F(IfcWithAStandIn, ADamagedEntryIsMadeAgainAndAnUnusedOneIsRemoved) {
    load_model(house);
    fs::resize_file(cache_entries().at(0) / "model.glb", 100);
    EXPECT_EQ(load_model(house).instances.size(), 2U);
    EXPECT_EQ(runs(), 2U);
    fs::last_write_time(cache_entries().at(0),
                        fs::file_time_type::clock::now() - std::chrono::days(31));
    load_model(write("other.ifc", ifc_text(walls + " ")));
    EXPECT_EQ(cache_entries().size(), 1U);
}

TEST_F(IfcWithAStandIn, ACacheThatCannotBeWrittenCostsOnlyTime) {
    write("sightline", "a file in the folder's place");
    EXPECT_EQ(load_model(house).instances.size(), 2U);
}

TEST_F(IfcWithAStandIn, AFileNameStaysOneArgument) {
    set_script(R"(printf %s "$1" >"$here/input"; cp "$here/prepared.glb" "$2")");
    const fs::path file = write("-o it's \"$(a)\" `b`; é *.ifc", read_file(house));
    load_model(file);
    EXPECT_EQ(read_file(folder / "input"), file.string());
}

TEST_F(IfcWithAStandIn, DroppedElementsAreCountedOnEveryLoad) {
    const std::string undrawn =
        box("4", "IFCSPACE", "$") + box("5", "IFCOPENINGELEMENT", "$") +
        replaced(box("6", "IFCWALL", "$"), "'Body','SweptSolid'", "'Axis','Curve2D'");
    const fs::path file = write("a.ifc", ifc_text(walls + box("3", "IFCSLAB", "'Roof'") + undrawn));
    for (int load = 0; load < 2; ++load) {
        EXPECT_THAT(load_model(file).notes,
                    ElementsAre(R"(IfcConvert dropped 1 of 3 elements: "Roof" (#30))"));
    }
}

TEST_F(IfcWithAStandIn, ProgressFollowsTheConverterAndCanCancelIt) {
    set_script(R"(printf '\r[%-50s]' '#########################'; exec sleep 1000)");
    const auto cancel = [](double done) {
        if (done > 0.3) throw std::domain_error("cancelled");
    };
    EXPECT_THROW(load_model(house, cancel), std::domain_error);
    EXPECT_THAT(cache_entries(), IsEmpty());
}

TEST_F(IfcWithAStandIn, AFailureIsRefusedWithItsCauseAndNotCached) {
    set_script(R"(cp "$here/prepared.glb" "$2"; kill -KILL $$)");
    expect_bad_model(house, "signal 9");
    set_script("echo 'a library is missing' >&2; exit 127");
    expect_bad_model(house, R"(status 127 after printing "a library is missing")");
    set_script(R"(head -c 100 "$here/prepared.glb" >"$2")");
    expect_bad_model(house, "truncated");
    fs::remove(folder / "IfcConvert");
    expect_bad_model(house, "conda-forge ifcopenshell");
    EXPECT_THAT(cache_entries(), IsEmpty());
}

TEST_F(IfcWithAStandIn, ATruncatedOrForeignFileIsRefused) {
    const std::string whole = read_file(house);
    for (std::size_t size = 1; size < whole.size() - 2; size += 37) {
        expect_bad_model(write("cut.ifc", whole.substr(0, size)), "truncated");
    }
    expect_bad_model(write("page.ifc", "<html>"), "not IFC");
}

class IfcWithIfcConvert : public ScratchFiles {
protected:
    void SetUp() override {
        if (!find_program("IfcConvert")) GTEST_SKIP() << "needs IfcConvert on the PATH";
    }

    static void expect_wall_at(Model model, std::size_t id, const DVec3& foot) {
        model.instances = {model.instances.at(id)};
        const WorldBounds bounds = tight_bounds(model).value_or(WorldBounds{});
        const auto [x, y, z] = foot;
        EXPECT_THAT(bounds.min, Pointwise(DoubleNear(1e-5), {x - 2, y, z - 0.1})) << id;
        EXPECT_THAT(bounds.max, Pointwise(DoubleNear(1e-5), {x + 2, y + 3, z + 0.1})) << id;
    }

    const ScopedVariable cache{"XDG_CACHE_HOME", folder.string()};
};

TEST_F(IfcWithIfcConvert, AWallStandsInMetresWithYUpHoweverTheTextWasSaved) {
    const std::string text = ifc_text(box("1", "IFCWALL", "'T\xFCr'", "1000.,2000.,3000."));
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + text}) {
        const Model model = load_model(write("-a wall.ifc", saved));
        EXPECT_THAT(names_of(model), ElementsAre("Tür"));
        EXPECT_THAT(model.notes, IsEmpty());
        expect_wall_at(model, 0, {1, 3, -2});
    }
}

TEST_F(IfcWithIfcConvert, ASchemaThatItLacksIsReadAsTheLastReleaseOfItsLine) {
    const std::string text = "\xEF\xBB\xBF" + ifc_text(box("1", "IFCWALL", "$"));
    for (const std::string schema : {"IFC4X3_RC9", "IFC4_ADD2", "IFC4_ADD2"}) {
        const Model model = load_model(write("a.ifc", replaced(text, "IFC4", schema)));
        expect_wall_at(model, 0, {0, 0, 0});
        EXPECT_THAT(model.notes, ElementsAre(HasSubstr("does not know " + schema)));
    }
}

TEST_F(IfcWithIfcConvert, MapCoordinatesKeepTheirDigitsInPlacementsAndInVertices) {
    const std::string far = "512345678.,5412345321.,250500.";
    const std::string zero = "0.,0.,0.";
    const Model model = load_model(
        write("site.ifc",
              ifc_text(box("1", "IFCWALL", "'modelled'", zero, far) +
                       box("2", "IFCWALL", "'placed'", far) +
                       box("3", "IFCWALL", "'elsewhere'", zero, "-2600123401.,1200456702.,0.") +
                       box("4", "IFCWALL", "'near'"))));
    EXPECT_THAT(names_of(model), ElementsAre("modelled", "placed", "elsewhere", "near"));
    EXPECT_THAT(model.notes, IsEmpty());
    expect_wall_at(model, 0, {512345.678, 250.5, -5412345.321});
    expect_wall_at(model, 1, {512345.678, 250.5, -5412345.321});
    expect_wall_at(model, 2, {-2600123.401, 0, -1200456.702});
    expect_wall_at(model, 3, {0, 0, 0});
}

TEST_F(IfcWithIfcConvert, AMaterialWithoutAColourIsNoFault) {
    const std::string material =
        "#8=IFCMATERIAL('Brick',$,$);\n"
        "#9=IFCRELASSOCIATESMATERIAL('0000000000000000000009',$,$,$,(#10),#8);\n";
    EXPECT_THAT(load_model(write("a.ifc", ifc_text(material + box("1", "IFCWALL", "$")))).notes,
                IsEmpty());
}

TEST_F(IfcWithIfcConvert, WhatItCannotConvertIsReported) {
    const std::string broken = replaced(box("1", "IFCWALL", "'broken'"), "(#17,", "(#99,");
    const Model model =
        load_model(write("a.ifc", ifc_text(broken + box("2", "IFCWALL", "'whole'"))));
    EXPECT_THAT(names_of(model), ElementsAre("whole"));
    EXPECT_THAT(model.notes, ElementsAre(HasSubstr(R"(dropped 1 of 2 elements: "broken")"),
                                         HasSubstr("reference #99")));

    const auto refusal = [&](const std::string& text, const std::string& cause) {
        EXPECT_THAT([&] { load_model(write("b.ifc", text)); },
                    testing::ThrowsMessage<InputError>(HasSubstr(cause)));
    };
    refusal(ifc_text(broken), "reference #99");
    refusal(replaced(ifc_text(broken), "IFC4", "IFC9"), "No schema named IFC9");
    refusal(ifc_text(""), "no surface");
}

}  // namespace
}  // namespace sightline::tests
