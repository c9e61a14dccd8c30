import type { Handlers } from "../protocol/calls.ts";
import type { ServerStatus } from "../protocol/models.ts";
import type { SERVER_COMMANDS } from "../protocol/servers.ts";
import { firstChoice } from "../session/discovery.ts";
import type { Backend } from "./backend.ts";
import { Servers } from "./servers.ts";

export function serverCommands({ window, host, db, models, keychain }: Backend): Handlers<typeof SERVER_COMMANDS> {
  const servers: Servers = new Servers({
    db,
    models,
    keychain,
    openBrowser: (url) => void host.openBrowser(url),
    onChange: () => window.show({ pull: servers.pull, signIn: servers.signIn }),
  });

  async function findServers(): Promise<ServerStatus[]> {
    const listed = await servers.list();
    const usable = listed.filter(({ models }) => models.length > 0);
    if (!window.settings.model && usable.length > 0) window.configure({ model: firstChoice(usable) });
    else window.lookAtModel();
    return listed;
  }

  return {
    async listServers() {
      const search = findServers();
      window.serverSearch = search.catch(() => {});
      return { servers: await search, keysPersist: await host.credentialsPersist() };
    },
    testEndpoint: (input) => servers.test(input),
    async saveEndpoint(input) {
      const result = await servers.save(input);
      window.lookAtModel();
      return result;
    },
    async removeEndpoint({ url }) {
      await servers.remove(url);
      if (window.settings.model?.url === url) window.configure({ model: null });
    },
    pullModel: ({ url, model }) => servers.pullModel(url, model),
    signIn: ({ url }) => servers.signInTo(url),
    cancelPull: async () => servers.cancelPull(),
    cancelSignIn: async () => servers.cancelSignIn(),
  };
}
