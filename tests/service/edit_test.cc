#include "renderer/core/files.h"
#include "renderer/core/json.h"
#include "tests/support/studio.h"

namespace farlight::test {
namespace {

constexpr const char* kScene = R"({
    'objects': [{'name': 'wall', 'plane': {'size': [9, 9]}, 'label': 1, 'pose': {'position': [0, 0, 2]},
                 'material': {'base_color': [0.5, 0.5, 0.5], 'specular': 0}},
                {'name': 'hook', 'parent': 'wall'}],
    'lights': [{'name': 'sun', 'directional': {}}],
    'cameras': [{'name': 'main', 'width': 9, 'height': 9}]})";

TEST(Edit, AddsChangesAndRemovesEachKindOfThing) {
  client::Session session = TheClient().Open(SceneOf(kScene));
  const auto shown = [&](const std::string& edit) { return Draw(session, edit).middle().x(); };
  EXPECT_NEAR(shown("{'change': {'lights': [{'name': 'sun', 'intensity': 4}]}}"), 2 / pi, 0.002);
  EXPECT_NEAR(
      shown("{'change': {'objects': [{'name': 'wall', 'material': {'base_color': [1, 1, 1]}}]}}"),
      4 / pi, 0.002);
  EXPECT_NEAR(shown("{'add': {'environment': {'color': [1, 1, 1]}}, 'remove': ['sun']}"), 1, 0.002);
  EXPECT_NEAR(shown("{'change': {'environment': {'intensity': 3}}}"), 3, 0.002);
  EXPECT_NEAR(
      shown("{'remove_environment': true, 'add': {'lights': [{'name': 'bulb', 'point': {}}]}}"),
      0.25 / pi, 0.002);
  EXPECT_EQ(Draw(session, "{'change': {'settings': {'exposure': 7}}}").frame().exposure(), 7);
  EXPECT_EQ(Draw(session, "{'change': {'cameras': [{'name': 'main', 'width': 5}]}}").width(), 5);
  EXPECT_EQ(Draw(session, "{'change': {'objects': [{'name': 'wall', 'box': {'size': [1, 1, 1]}}]}}")
                .depth(2, 4),
            1.5);
  EXPECT_EQ(Draw(session, "{'remove': ['hook', 'wall']}").label(2, 4), 0);
  EXPECT_EQ(Draw(session, "{'remove': ['main'], 'add': {'cameras': [{'name': 'other'}]}}")
                .frame()
                .camera(),
            "other");
}

TEST(Edit, APoseReplacesTheWholeOfTheLastAndHolds) {
  client::Session session = TheClient().Open(SceneOf(kScene));
  EXPECT_EQ(Draw(session, "{'poses': {'main': {'position': [0, 0, -1], 'rpy_deg': [180, 0, 0]}}}")
                .label(4, 4),
            0);
  EXPECT_EQ(Draw(session, "{'poses': {'main': {'position': [0, 0, 1]}}}").depth(4, 4), 1);
  EXPECT_EQ(Draw(session).depth(4, 4), 1);
}

TEST(Edit, AllTheFormsOfAPoseAgree) {
  client::Session session = TheClient().Open(SceneOf(kScene));
  // Each looks along +x with the image upright, so its +x is the world's -y.
  for (const char* pose :
       {"'direction': [2, 0, 0]", "'look_at': [9, 0, 0], 'up': [1, 0, 1]",
        "'rpy_deg': [-90, 0, -90]", "'quaternion': {'w': 1, 'x': -1, 'y': 1, 'z': -1}",
        "'matrix': [[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]]"}) {
    const Picture picture = Draw(session, J("{'poses': {'main': {$}}}", pose));
    const double focal = picture.frame().intrinsics().fx();
    EXPECT_LT(RelativeError(picture.Ray(4 + focal, 4 + 2 * focal), {1, -1, -2}), 1e-12) << pose;
  }
}

TEST(Edit, AFaultNamesItsPlaceAndChangesNothing) {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"'poses': {'wal': {}}", "poses: nothing in the scene is named 'wal'; did you mean 'wall'?"},
      {"'poses': {'wall': {'position': [1, 2]}}",
       "poses.wall.position: expected 3 numbers, but found 2"},
      {"'poses': {'wall': {'position': [0, NaN, 0]}}",
       "near poses.wall.position: not valid JSON: NaN"},
      {"'poses': {'wall': {'quaternion': {}}}", "poses.wall.quaternion: it is zero"},
      {"'poses': {'wall': {'rpy_deg': [0, 0, 0], 'look_at': [1, 0, 0]}}",
       "look_at: give it or 'rpy_deg', not both"},
      {"'poses': {'wall': {'matrix': [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}}",
       "a pose must be rigid"},
      {"'poses': {'wall': {}, 'wall': {}}", "poses.wall: the key is given twice"},
      {"'remove': ['wall']", "cannot remove 'wall': it is the parent of 'hook'"},
      {"'remove': ['main']", "the scene has no camera"},
      {"'add': {'objects': [{'name': 'sun'}]}",
       "add.objects[0].name: 'sun' is already the name of something else"},
      {"'add': {'objects': [{}]}", "add.objects[0].name: a name is required"},
      {"'add': {'objects': [{'name': 'a', 'lable': 1}]}",
       "add.objects[0]: unknown key 'lable'; did you mean 'label'?"},
      {"'add': {'objects': [{'name': 'a', 'label': -1}]}",
       "add.objects[0].label: expected a whole number"},
      {"'add': {'objects': [{'name': 'a', 'visible': 'yes'}]}", "visible: expected true or false"},
      {"'add': {'objects': [{'name': 'a', 'box': {}, 'sphere': {}}]}",
       "give 'box' or 'sphere', not both"},
      {"'add': {'objects': [{'name': 'a', 'box': {'size': [1, 0, 1]}}]}",
       "add.objects[0].box.size[1]: expected a positive number"},
      {"'add': {'objects': [{'name': 'a', 'scale': [[1, 1, 1]]}]}",
       "scale[0]: expected a number, but found a list"},
      {"'add': {'objects': [{'name': 'a', 'parent': 'sun'}]}",
       "the parent of 'a': 'sun' is a light"},
      {"'add': {'objects': [{'name': 'a', 'model': 'a.glb'}]}",
       "add.objects[0].model 'a.glb': cannot read it: No such file"},
      {"'add': {'objects': [{'name': 'a', 'mesh': {'positions': [0, 0, 0], 'indices': [0, 1, "
       "2]}}]}",
       "mesh: index 1 is 1, but there are 1 vertices"},
      {"'add': {'lights': [{'name': 'a'}]}", "add.lights[0]: it needs one of"},
      {"'add': {'lights': [{'name': 'a', 'spot': {}}]}",
       "add.lights[0].spot.cone_deg: expected a half angle"},
      {"'change': {'objects': [{'name': 'wall', 'parent': 'hook'}]}", "its parents form a loop"},
      {"'change': {'objects': [{'name': 'wall', 'material': {'base_color': [255, 0, 0]}}]}",
       "material.base_color[0]: expected a number from 0 to 1"},
      {"'change': {'lights': [{'name': 'wall'}]}", "change.lights[0].name: 'wall' is an object"},
      {"'change': {'cameras': [{'name': 'main', 'width': 0}]}",
       "change.cameras[0].width: expected a number of pixels from 1"},
      {"'change': {'cameras': [{'name': 'main', 'width': 16384, 'height': 16384}]}",
       "268435456 pixels; the limit is 67108864 (--max-step-pixels)"},
      {"'change': {'cameras': [{'name': 'main', 'near': 2000}]}", "must be less than far"},
      {"'change': {'settings': {'tone_map': 'filmik'}}",
       "settings.tone_map: unknown value 'filmik'; did you mean 'filmic'?"},
      {"'change': {'environment': {'intensity': 2}}",
       "environment: it needs 'map', 'color' or 'studio'"}};
  client::Session session = TheClient().Open(SceneOf(kScene));
  const v1::Rendering before = session.Step(StepOf());
  for (const auto& [fault, message] : faults) {
    v1::StepRequest step;
    // The valid part must not be applied either.
    step.set_edit_json(J("{'remove_environment': true, $}", fault));
    EXPECT_THAT(ErrorOf([&] { session.Step(step); }), HasSubstr(message));
    const v1::Rendering after = session.Step(StepOf());
    EXPECT_EQ(after.scene_version(), before.scene_version());
    EXPECT_EQ(Picture(after).Bytes(), Picture(before).Bytes());
  }
}

TEST(Edit, BadValuesThatOnlyAMessageCanHoldAreRefusedToo) {
  client::Session session = TheClient().Open(SceneOf(kScene));
  const auto error_with = [&](const std::function<void(v1::StepRequest&)>& spoil) {
    v1::StepRequest step = StepOf("{'poses': {'wall': {'position': [0, 0, 5]}}}");
    spoil(step);
    return ErrorOf([&] { session.Step(step); });
  };
  EXPECT_THAT(
      error_with([](auto& step) {
        step.mutable_edit()->mutable_poses()->at("wall").set_position(1, NAN);
      }),
      HasSubstr(
          "poses.wall.position[1]: expected a finite number, at most 1e12 in size, but found nan"));
  EXPECT_THAT(
      error_with([](auto& step) {
        step.mutable_views(0)->mutable_settings_change()->set_quality(
            static_cast<v1::Settings::Quality>(77));
      }),
      HasSubstr("views[0].settings_change.quality: expected a value from 0 to 2, but found 77"));
  EXPECT_THAT(error_with([](auto& step) { step.mutable_views(0)->set_camera("mian"); }),
              HasSubstr("did you mean 'main'?"));
  EXPECT_THAT(error_with([](auto& step) { step.mutable_views(0)->add_outputs("depth.jpg"); }),
              HasSubstr("outputs[4]: depth has no format 'jpg'"));
  EXPECT_EQ(Draw(session).depth(4, 4), 2);
}

TEST(SceneFile, ASyntaxErrorNamesTheFileAndLine) {
  WriteFile("broken.json", J("{\n 'objects': [\n  {'name': 'a' 'label': 1}]}"));
  EXPECT_THAT(ErrorOf([] { TheClient().Open("broken.json"); }),
              HasSubstr("broken.json: line 3, column "));
  EXPECT_THAT(ErrorOf([] { TheClient().Open("absent.json"); }),
              HasSubstr("cannot read 'absent.json': No such file"));
}

TEST(SceneFile, ABomCrlfCommentsTrailingCommasAndLetterCaseChangeNothing) {
  WriteFile("plain.json", J("{'environment': {'color': [1, 2, 3]}, 'cameras': [{'name': 'c'}], "
                            "'settings': {'tone_map': 'aces'}}"));
  WriteFile(
      "typed.JSON",
      J("\xef\xbb\xbf\r\n{'environment': {'color': [1.0, 2, 3e0,], /* , */}, // "
        "Sky's.\r\n\r\n\t'cameras': "
        "[{'name': 'c', 'width': 640.0},],\r\n'settings': {'tone_map': 'ACES'}, // End.\r\n}"));
  EXPECT_EQ(ParseJson(R"(["\",]", "\\",])"), Json({"\",]", "\\"}));
  for (const char* wrong : {"[,]", "[1,,]", "{,}", "[1,/]", "[1,/*]"})
    EXPECT_THROW(ParseJson(wrong), Error) << wrong;
  EXPECT_EQ(Picture(TheClient().Render("typed.JSON")).Bytes(),
            Picture(TheClient().Render("plain.json")).Bytes());
}

}  // namespace
}  // namespace farlight::test
