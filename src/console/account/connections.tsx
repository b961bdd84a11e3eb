import { definePage, type Section, SettingsPage } from "../kit/index.ts";
import { clientsSection } from "../oauth/clients.tsx";
import { credentialsSection } from "../personal/credentials.tsx";
import { addressesSection } from "./addresses.tsx";
import { tokensSection } from "./tokens.tsx";

const SECTIONS: Section[] = [
  // In the order shown
  addressesSection,
  tokensSection,
  clientsSection,
  credentialsSection,
];

export const connectionsPage = definePage({
  path: "/settings/connections",
  access: "person",
  settingsTab: "Connections",
  actions: SECTIONS.flatMap(({ actions }) => actions),
  load: (visit) => Promise.all(SECTIONS.map((section) => section.show(visit))),
  render: (sections) => (
    <SettingsPage title="Connections" lead="What can act for you, and where it connects.">
      {sections}
    </SettingsPage>
  ),
});
