<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.perceptronlab.PerceptronLab</id>
  <name>Perceptron Lab</name>
  <summary>See how one neuron learns</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Perceptron Lab trains a perceptron, Adaline and their relatives on points, tables and MNIST
      digits. Every update can be replayed, and a run that is slow, stuck or blown up is explained
      in words.
    </p>
  </description>
  <launchable type="desktop-id">perceptron-lab.desktop</launchable>
  <provides>
    <binary>slp</binary>
    <binary>slp-gui</binary>
    <mediatype>application/x-perceptron-lab</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="{version}" date="{date}"/>
  </releases>
</component>
